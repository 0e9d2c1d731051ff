"""Calls a spec's provider over gRPC: its bodies and events become protobuf messages."""

from functools import cache
from typing import Any
from urllib.parse import quote

import msgspec
from msgspec.structs import replace

from ..model import jsontext
from ..model.errors import ConfigError, CorruptFrameError, UnsupportedError, printable
from ..model.extras import import_extra
from ..model.limits import Limits
from ..model.request import CallMode, ChatRequest
from ..model.response import ChatResponse
from ..provider.spec_adapter import SpecAdapter, TypedEventAdapter
from ..transport.base import HttpClient, HttpResponse, RawRequest, origin_of
from ..transport.grpc.client import GrpcClient
from ..wire.contract import Corrupt, Known, WireEvent
from ..wire.framing.base import Frame, check_depth
from ..wire.framing.messages import MessageFramer
from ..wire.protobuild import from_json
from ..wire.protojson import from_bytes, to_json
from ..wire.records import Record
from ..wire.shapes import REFUSED, TaggedShape
from ..wire.stream import ChatStream
from .spec_raw_adapter import SpecRawAdapter

_METADATA = "metadata."
_METHODS = {CallMode.ONCE: "method", CallMode.STREAM: "stream_method"}
# Protobuf's parser refuses anything deeper.
_PARSER_DEPTH = 100
_MAX_REASON = 500


class GrpcAdapter(SpecRawAdapter):
    def new_client(self) -> HttpClient:
        base, modes = self.endpoint.address.base, self.provider.modes()
        if base.path.strip("/") or base.query:
            raise ConfigError(f"the base URL of {self.provider.name} is just https://host[:port]")
        methods = (name for mode, name in _METHODS.items() if mode in modes)
        self.transport_settings(
            ("service", "module", "request", "response", *methods), (_METADATA,)
        )
        for kind in ("request", "response"):
            self._message_class(kind)
        unary_url = self._url(CallMode.ONCE) if CallMode.ONCE in modes else None
        return GrpcClient(self.provider, self.limits, unary_url)

    def build_request(self, request: ChatRequest, mode: CallMode) -> RawRequest:
        body, encoder = self.encode(request, mode)
        try:
            message = from_json(jsontext.encode(body), self._message_class("request"))
        except ValueError as error:
            reason = printable(str(error).partition("\n")[0][:_MAX_REASON])
            name = self.provider.name
            raise UnsupportedError(f"{name} cannot carry this request: {reason}") from None
        raw = self.raw_request(mode, message.SerializeToString(deterministic=True), encoder)
        headers = {**self._metadata(), **raw.headers}
        return replace(raw, url=self._url(mode), headers=headers)

    def parse_sse_stream(
        self, client: HttpClient, request: RawRequest, response: HttpResponse
    ) -> ChatStream:
        adapter = _ProtobufAdapter(self.new_wire_adapter(), self._message_class("response"))
        return ChatStream.from_wire(adapter, response, MessageFramer(self.limits, is_json=False))

    def parse_response(self, body: bytes) -> ChatResponse:
        try:
            value = _decode(body, self._message_class("response"), self.limits)
        except ValueError as error:
            raise CorruptFrameError(str(error)) from error
        return super().parse_response(jsontext.encode(value))

    def _message_class(self, kind: str) -> Any:
        settings = self.provider.transport_settings
        return _load_message_class(settings["module"], settings[kind])

    def _url(self, mode: CallMode) -> str:
        settings, origin = self.provider.transport_settings, self.endpoint.address.base.geturl()
        return f"{origin_of(origin)}/{settings['service']}/{settings[_METHODS[mode]]}"

    def _metadata(self) -> dict[str, str]:
        """Values are percent-encoded, so that no model's name can add a parameter of its own."""
        settings = self.provider.transport_settings.items()
        templates = {k[len(_METADATA) :].lower(): v for k, v in settings if k.startswith(_METADATA)}
        return self.endpoint.address.filled(templates, quote)


class _ProtobufAdapter(TypedEventAdapter):
    """Decodes messages itself, since grpcio would end the whole call at a malformed one."""

    def __init__(self, adapter: SpecAdapter[Any], message_class: Any) -> None:
        super().__init__(adapter)
        self._message_class = message_class
        self._untagged = None if isinstance(adapter.shape, TaggedShape) else adapter.shape

    def classify(self, frame: object) -> WireEvent[Record]:
        assert isinstance(frame, Frame)
        try:
            value = _decode(frame.data, self._message_class, self._adapter.limits)
        except ValueError as error:
            return Corrupt(str(error))
        # As in the classifiers of JSON text: one step, and the slow way for what that refuses.
        if shape := self._untagged:
            try:
                event = msgspec.convert(value, shape.event)
                if getattr(event, shape.first_marker) is not None:
                    return Known(event)
            except REFUSED:
                pass
        return super().classify(value)


def _decode(data: bytes, message_class: Any, limits: Limits) -> Any:
    """The JSON value of the message in `data`, or `ValueError`."""
    value = to_json(from_bytes(data, message_class))
    if limits.max_json_depth < _PARSER_DEPTH:
        check_depth(jsontext.encode(value), limits)
    return value


@cache
def _load_message_class(module: str, name: str) -> Any:
    found = getattr(import_extra(module, "grpc"), name, None)
    found = found.pb() if found and hasattr(found, "pb") else found  # a proto-plus wrapper
    if not hasattr(found, "FromString"):
        raise ConfigError(f"{module} has no protobuf message {name!r}")
    return found
