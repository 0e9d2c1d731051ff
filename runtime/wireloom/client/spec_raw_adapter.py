"""Joins a spec's request encoder and wire adapter into a `RawAdapter`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import msgspec

from ..encoding.encoder import RequestEncoder
from ..encoding.fitting import keeps_its_wire
from ..model import jsontext
from ..model.errors import ConfigError, ProviderError
from ..model.limits import Limits
from ..model.provider_tools import NativeTool
from ..model.request import CallMode, Capabilities, ChatRequest
from ..model.response import ChatResponse
from ..provider.replay import parse_body
from ..provider.spec_adapter import SpecAdapter
from ..transport.base import HttpClient, HttpResponse, RawRequest
from ..wire.framing.messages import MessageFramer
from ..wire.stream import ChatStream
from .endpoint import Endpoint, with_added_headers
from .generic import send_and_parse
from .raw_adapter import Authorizer, Plan, ProviderInfo, RawAdapter, ResultT


class SpecRawAdapter(RawAdapter):
    """For HTTP. Another transport overrides `new_client`, and what differs in its messages."""

    schemes: tuple[str, ...] = ("http", "https")

    def __init__(self, endpoint: Endpoint, limits: Limits) -> None:
        self.endpoint = endpoint
        self.provider = endpoint.provider
        self.limits = limits
        # The adapter of the provider that the caller named, if the model's rules chose this one.
        self.stands_in_for: SpecRawAdapter | None = None
        # The optional fields that the server has refused, by dotted path.
        self._refused: frozenset[str] = frozenset()
        if endpoint.address.base.scheme not in self.schemes:
            raise ConfigError(f"the base URL of {self.provider.name} starts with http or https")

    def new_client(self) -> HttpClient | None:
        """The client that this transport needs, or `None` if any HTTP client will do."""
        return None

    def transport_settings(
        self, required: tuple[str, ...] = (), optional: tuple[str, ...] = ()
    ) -> Mapping[str, str]:
        """A name in `optional` that ends with a dot stands for every name that starts with it."""
        settings, known = self.provider.transport_settings, (*required, *optional)
        where = f"http.transport_settings of {self.provider.name}"
        for name in settings:
            if "".join(name.partition(".")[:2]) not in known:
                raise ConfigError(f"{where} has no setting {name!r}; it takes {', '.join(known)}")
        if missing := [name for name in required if name not in settings]:
            raise ConfigError(f"{where} needs {', '.join(missing)}")
        return settings

    def encode(self, request: ChatRequest, mode: CallMode) -> tuple[Any, RequestEncoder]:
        """The body, and the encoder that knows what else the request needs."""
        endpoint = self.endpoint
        if self.stands_in_for:
            added = {
                **self.stands_in_for.endpoint.profile.served_with,
                **(request.extra_body or {}),
            }
            request = msgspec.structs.replace(request, extra_body=added)
        encoder = self.provider.new_encoder(endpoint.options, endpoint.profile, endpoint.drops)
        encoder.omitted = self._refused
        return encoder.encode(request, endpoint.model, mode), encoder

    def for_request(self, request: ChatRequest) -> RawAdapter:
        if (usual := self.stands_in_for) is None:
            return self
        if any(
            isinstance(t, NativeTool) and t.provider == usual.provider.name for t in request.tools
        ):
            return usual  # the tool is written in that wire's JSON
        carries = usual.provider.encoder.carries, self.provider.encoder.carries
        return usual if keeps_its_wire(request, usual.endpoint.profile, *carries) else self

    def learn(self, error: ProviderError) -> bool:
        message, fields = str(error).lower(), self.provider.errors.retry_without
        refused = {path for phrase, path in fields.items() if phrase.lower() in message}
        self._refused |= refused
        return bool(refused)

    def new_wire_adapter(self) -> SpecAdapter[Any]:
        return self.provider.new_adapter(self.endpoint.options, self.limits)

    def build_request(self, request: ChatRequest, mode: CallMode) -> RawRequest:
        body, encoder = self.encode(request, mode)
        return self.raw_request(mode, jsontext.encode(body), encoder)

    def raw_request(self, mode: CallMode, body: bytes, encoder: RequestEncoder) -> RawRequest:
        return with_added_headers(self.endpoint.request(mode, body, encoder.dropped), encoder)

    def operate(
        self, name: str, result_type: type[ResultT], arguments: Mapping[str, Any]
    ) -> Plan[ResultT]:
        from .operations import plan  # most programs only chat

        endpoint = (self.stands_in_for or self).endpoint
        return plan(endpoint, self.limits, name, result_type, arguments)

    def execute_stream(self, client: HttpClient, request: RawRequest) -> ChatStream:
        return send_and_parse(self, client, request, limits=self.limits)

    def parse_sse_stream(
        self, client: HttpClient, request: RawRequest, response: HttpResponse
    ) -> ChatStream:
        new_framer = MessageFramer if response.framed else self.provider.new_framer
        return ChatStream.from_wire(self.new_wire_adapter(), response, new_framer(self.limits))

    def parse_response(self, body: bytes) -> ChatResponse:
        return parse_body(self.provider, body, self.endpoint.options, self.limits)

    def parse_error(self, status: int, headers: Mapping[str, str], body: bytes) -> ProviderError:
        return self.provider.errors.from_http(status, headers, body)

    def request_id(self, headers: Mapping[str, str]) -> str | None:
        return self.provider.errors.request_id(headers)

    def authorizer(self) -> Authorizer | None:
        return self.endpoint.authorizer

    def supported_modes(self) -> frozenset[CallMode]:
        return self.provider.modes()

    def capabilities(self) -> Capabilities:
        return self.provider.encoder.capabilities(self.endpoint.profile)

    def telemetry_name(self) -> str:
        return self.provider.telemetry_name or self.provider.name

    def price_list(self) -> str | None:
        return self.endpoint.price_list

    def info(self) -> ProviderInfo:
        return ProviderInfo(self.provider.name, self.endpoint.model)
