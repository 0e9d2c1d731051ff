"""Reads the requests and the stored histories of a wire's clients."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any
from urllib.parse import unquote

import msgspec

from ..model import jsontext
from ..model.errors import BadRequestError, ConfigError, UnsupportedError
from ..model.limits import DEFAULT_LIMITS
from ..model.messages import Message, as_history
from ..model.native_fields import overlaid
from ..model.request import ChatRequest
from ..provider.definition import Provider
from ..provider.registry import ProviderLike, get_provider
from . import leftovers
from .decoding import Malformed, RequestDecoder, Trail
from .definition import Serving, serving_of
from .reader import RequestReader
from .unread import UnreadContent


class RequestLimits(msgspec.Struct, frozen=True, kw_only=True):
    """Bounds on what a client can make a server hold."""

    max_bytes: int = 64 * 1024 * 1024
    max_depth: int = 128

    def __post_init__(self) -> None:
        if self.max_depth > DEFAULT_LIMITS.max_json_depth:
            raise ConfigError(f"max_depth can be at most {DEFAULT_LIMITS.max_json_depth}")


class Incoming(msgspec.Struct, frozen=True):
    """`model` is empty if the client named none. `choices` is how many answers it asked for.

    A `ChatResponse` holds one answer, so a server should refuse a request for more.
    """

    model: str
    stream: bool
    request: ChatRequest
    choices: int = 1


_LIMITS = RequestLimits()
_decoder = cache(RequestDecoder)


def read_request(
    provider: ProviderLike,
    body: bytes | str | Mapping[str, Any],
    *,
    path: str = "",
    limits: RequestLimits = _LIMITS,
) -> Incoming:
    """What a client of `provider` asks for, or a `BadRequestError` that names the faulty place.

    Some wires say in the `path` which model is meant, and whether to stream.
    """
    found = get_provider(provider)
    serving = _reading(found)
    reader = _read(found, serving, _json_of(body, limits))
    model, stream = reader.model, reader.stream
    for template in (*serving.paths, *serving.stream_paths) if path else ():
        if match := _path_pattern(template).search(path.partition("?")[0]):
            model = unquote(match.groupdict().get("model") or "") or model
            stream = stream or template in serving.stream_paths
            break
    return Incoming(model, stream, reader.finish(), reader.choices)


def read_record(serving: Serving, record: type, body: bytes, limits: RequestLimits) -> Any:
    """A request that is not for chat."""
    return _decoded(record, serving, _json_of(body, limits))


def unwrapped(body: bytes, field: str, limits: RequestLimits) -> bytes:
    """The value of `field` if the body has it, and else the body."""
    outer = _json_of(body, limits)
    inner = outer.get(field) if isinstance(outer, dict) else None
    return body if inner is None else jsontext.encode(inner)


def read_messages(
    provider: ProviderLike, messages: Iterable[Any], *, limits: RequestLimits = _LIMITS
) -> list[Message]:
    """A history from the list of messages in `provider`'s requests: dicts, or its SDK's objects."""
    found = get_provider(provider)
    if isinstance(messages, str | bytes | Mapping):
        raise TypeError(f"read_messages takes a list of messages, not a {type(messages).__name__}")
    messages = list(messages)
    if any(isinstance(message, Message) for message in messages):
        raise TypeError("read_messages takes a provider's own messages, and no wireloom.Message")
    reader = _read(found, _reading(found), _json_of({_messages_field(found): messages}, limits))
    return list(reader.finish().messages)


def write_messages(provider: ProviderLike, messages: Iterable[Message]) -> list[Any]:
    """A history as the list of messages in `provider`'s requests.

    It is written as it stands: a call may still lack its result, and nothing is made up.
    """
    found = get_provider(provider)
    _messages_field(found)
    return found.new_encoder().write_history(as_history(messages))


def _reading(provider: Provider) -> Serving:
    serving = serving_of(provider)
    if serving.reader is RequestReader:
        raise UnsupportedError(f"the spec of {provider.name} has no `serve.request`")
    return serving


def _messages_field(provider: Provider) -> str:
    if (field := _reading(provider).messages_in) is None:
        raise UnsupportedError(f"the spec of {provider.name} has no `serve.messages_in`")
    return field


def _json_of(body: object, limits: RequestLimits) -> Any:
    """JSON that nothing else refers to, so that reading may change and keep pieces of it."""
    too_deep = f"the body is nested more than {limits.max_depth} levels deep"
    if isinstance(body, str):
        body = body.encode(errors="surrogatepass")
    if not isinstance(body, bytes | bytearray | memoryview):
        try:
            body = jsontext.encode(msgspec.to_builtins(body, enc_hook=_dumped))
        except RecursionError:
            raise _bad(too_deep) from None
    if len(body) > limits.max_bytes:
        raise _bad(f"the body is larger than {limits.max_bytes} bytes", 413)
    data = bytes(body).removeprefix(b"\xef\xbb\xbf")
    if jsontext.is_deeper_than(data, limits.max_depth):
        raise _bad(too_deep)
    try:
        return jsontext.loads(data)
    except ValueError as error:
        raise _bad(f"the body is not JSON: {error}") from None


def _dumped(value: Any) -> object:
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json", by_alias=True, exclude_none=True)
    return jsontext.as_builtin(value)


def _decoded(record: type, serving: Serving, body: Any) -> Any:
    try:
        return _decoder(record, serving.implied_tags, serving.snake_case).decode(body)
    except Malformed as error:
        raise _bad(f"{error.place or 'the body'} {error}") from None


def _read(provider: Provider, serving: Serving, body: Any) -> RequestReader:
    service, kind = provider.service or provider.name, serving.reader
    record = _decoded(kind.record, serving, body)
    reader = kind(service)
    _pass_on_leftovers(reader, serving, record, body)
    try:
        reader.on_request(record)
        reader.end_turn()
    except ValueError as error:
        place = _place_of_failure(kind(service), record)
        raise _bad(f"{place}: {error}" if place else str(error)) from None
    return reader


def _place_of_failure(reader: RequestReader, record: Any) -> str:
    trail = reader.trail = Trail(record)
    try:
        reader.on_request(record)
        reader.end_turn()
    except UnreadContent as error:  # it is found only after its message has ended
        return error.place
    except ValueError:
        pass
    return trail.place


def _pass_on_leftovers(reader: RequestReader, serving: Serving, record: Any, body: Any) -> None:
    settings = leftovers.undeclared(record, body) or {}
    hints: dict[str, Any] = {}
    state: dict[str, Any] = {}
    for name, default in serving.defaults.items():
        if name.partition(".")[0] in body:
            path = name.split(".")
            if leftovers.take_default(path, default, record, body):
                leftovers.move(path, settings, {})
                value = list(default) if isinstance(default, tuple) else default
                hints = overlaid(hints, leftovers.nested(path, value))
    for names, target in ((serving.hints, hints), (serving.stored, state)) if settings else ():
        for name in names:
            leftovers.move(name.split("."), settings, target)
    reader.pass_on(settings, hints, state)


@cache
def _path_pattern(template: str) -> re.Pattern[str]:
    """Only the end of a path must match, from the step before the model, since hosts add to it."""
    before, has_model, after = template.partition("{model}")
    if not has_model:
        return re.compile(re.escape(template) + "$")
    lead = "/" + before.rstrip("/").rpartition("/")[2] + "/" if before.strip("/") else "/"
    return re.compile(f"{re.escape(lead)}(?P<model>.{{1,512}}){re.escape(after)}$")


def _bad(message: str, status: int = 400) -> BadRequestError:
    return BadRequestError(message, status=status)
