"""Plans the requests of an operation beside chat: its batches and pages. It does no I/O."""

from collections.abc import Iterator, Mapping
from functools import cache, partial
from typing import Any

import msgspec

from ..encoding.encoder import RequestEncoder, with_extra_body
from ..model import jsontext
from ..model.errors import CorruptFrameError, UnsupportedError
from ..model.limits import Limits
from ..model.request import CallMode, ChatRequest
from ..model.results import Embeddings
from ..provider.operations import Operation, Operations
from ..provider.registry import get_provider
from ..transport.base import RawRequest
from ..wire.classify import classify_body
from ..wire.contract import Known
from ..wire.framing.base import check_depth
from ..wire.shapes import Shape
from .endpoint import Endpoint, with_added_headers
from .raw_adapter import Plan, ResultT

MAX_PAGES = 1000
# Arguments that cannot change a result where the provider has no use for them.
_HINTS = {"purpose"}


def plan(
    endpoint: Endpoint,
    limits: Limits,
    name: str,
    result_type: type[ResultT],
    arguments: Mapping[str, Any],
) -> Plan[ResultT]:
    kind, path = _find(endpoint, name)
    given = {key: value for key, value in arguments.items() if value is not None}
    extra_body = jsontext.checked(given.pop("extra_body", {}), "extra_body")
    for key in given.keys() - kind.reads - _HINTS:
        raise UnsupportedError(f"{name} on {endpoint.provider.name} cannot carry {key}")
    encoder = None
    for key, value in given.items():
        if isinstance(value, ChatRequest):
            encoder = _chat_encoder(endpoint, kind)
            given[key] = encoder.encode(value, endpoint.model, CallMode.ONCE)
        else:
            given[key] = jsontext.checked(value, key)
    new = partial(kind, endpoint.model, endpoint.options)
    whole: dict[str, Any] = {}
    for batch in _batches(new(given)):
        pages: list[Any] = [None]
        while True:
            operation = new(batch, pages[-1])
            request = _request(endpoint, path, operation, extra_body)
            request = with_added_headers(request, encoder) if encoder else request
            result, page = yield request, partial(_read, endpoint, limits, operation)
            _add(whole, result)
            result.clear()  # so that only `whole` keeps its vectors alive
            if page is None or page == "":
                break
            if page in pages or len(pages) == MAX_PAGES:
                raise CorruptFrameError(f"the pages of {name} do not come to an end")
            pages.append(page)
    try:
        converted: ResultT = _convert(whole, result_type)
    except msgspec.ValidationError as error:
        raise CorruptFrameError(f"the answer to {name} has the wrong shape: {error}") from None
    return converted


def _convert(whole: dict[str, Any], result_type: Any) -> Any:
    vectors = whole.get("vectors")
    if result_type is not Embeddings or not isinstance(vectors, list):
        return msgspec.convert(whole, result_type)
    # Checking makes a copy. One that replaces its vector at once gives the garbage collector no
    # cause to run, which would visit every number.
    for place, vector in enumerate(vectors):
        vectors[place] = msgspec.convert(vector, list[float])
    rest = msgspec.convert({**whole, "vectors": []}, Embeddings)
    return msgspec.structs.replace(rest, vectors=vectors)


def _find(endpoint: Endpoint, name: str) -> tuple[type[Operation], str]:
    """An operation, and its whole path."""
    provider = endpoint.provider
    operations: Operations = provider.imported(provider.operations, "OPERATIONS") or Operations()
    kind, ending = operations.by_name.get(name), operations.instead_of or ""
    chat_path = endpoint.profile.path or provider.path
    # A child that calls chat somewhere else is not known to have its parent's other paths.
    if kind is None or provider.transport != "http" or not chat_path.endswith(ending):
        raise UnsupportedError(f"{provider.name} has no operation {name}")
    return kind, (chat_path.removesuffix(ending) if ending else "") + kind.path


def _chat_encoder(endpoint: Endpoint, kind: type[Operation]) -> RequestEncoder:
    if kind.chat_spec is None:
        return endpoint.provider.new_encoder(endpoint.options, endpoint.profile, endpoint.drops)
    other = get_provider(kind.chat_spec)
    return other.new_encoder(None, endpoint.profile_in(other), endpoint.drops)


def _batches(operation: Operation) -> Iterator[dict[str, Any]]:
    """The arguments of each request. An item that is too large by itself goes alone."""
    if operation.batch is None:
        yield operation.arguments
        return
    name = operation.batch.of
    most_items, most_bytes = operation.batch_items(), operation.batch_bytes()
    items: list[Any] = []
    size = 0
    for item in operation.arguments.get(name, ()):
        own = len(str(item).encode(errors="replace")) if most_bytes else 0
        if items and (len(items) == most_items or (most_bytes and size + own > most_bytes)):
            yield {**operation.arguments, name: items}
            items, size = [], 0
        items.append(item)
        size += own
    if items:
        yield {**operation.arguments, name: items}


def _request(endpoint: Endpoint, path: str, operation: Operation, extra_body: Any) -> RawRequest:
    query = {
        name: value if isinstance(value, str) else jsontext.dumps(value)
        for name, value in (operation.query() or {}).items()
    }
    url = endpoint.address.other_url(path, query, operation.base_url)
    if (body := operation.body()) is not None:
        body = with_extra_body(body, extra_body) if extra_body else body
        return endpoint.request_to(url, jsontext.encode(body))
    if extra_body:
        raise UnsupportedError("this operation has no body, so it cannot carry extra_body")
    request = endpoint.request_to(url, b"")
    headers = {name: value for name, value in request.headers.items() if name != "content-type"}
    return msgspec.structs.replace(request, method="GET", headers=headers)


def _read(endpoint: Endpoint, limits: Limits, operation: Operation, body: bytes) -> tuple[Any, Any]:
    """The result that one body holds, and the next page."""
    check_depth(body, limits)
    wire = classify_body(
        b'{"data":%b}' % body if operation.array else body, _shape(operation.record)
    )
    result = operation.result(wire.event) if isinstance(wire, Known) else None
    # Some hosts send an error with the status 200.
    if result is None and (error := endpoint.provider.errors.in_body(body)):
        raise error
    if not isinstance(wire, Known):
        raise CorruptFrameError(getattr(wire, "reason", "the body holds no result"))
    result = result or {}
    if batch := operation.batch:
        count = len(operation.arguments[batch.of])
        items = result.get(batch.gives) or []
        places = operation.positions(wire.event) or range(len(items))
        if len(items) != count or sorted(places) != list(range(count)):
            found = f"{len(items)} {batch.gives} came for {count} {batch.of}"
            raise CorruptFrameError(f"{found}, and not one for each")
        if [] in items:
            raise CorruptFrameError(f"one of the {batch.gives} is empty")
        by_place = dict(zip(places, items, strict=True))
        result[batch.gives] = [by_place[place] for place in range(count)]
    return result, operation.next_page(wire.event)


def _add(whole: dict[str, Any], part: Mapping[str, Any]) -> None:
    """Lists are joined and counts are added up, at every depth. Of other values the last counts."""
    for name, value in part.items():
        if isinstance(value, dict):
            _add(whole.setdefault(name, {}), value)
        elif name in whole and (isinstance(value, list) or type(value) is int):
            whole[name] += value
        else:
            whole[name] = value


@cache
def _shape(record: type) -> Shape[Any]:
    return Shape(record)
