"""One request and its response, on a pooled httpx transport or on the caller's own client."""

import sys
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache, lru_cache, partial
from itertools import chain
from typing import Any

from ..alarm import Alarm
from ..base import (
    DRAIN_SECONDS,
    UPLOAD_PIECE_BYTES,
    BufferedResponse,
    HttpResponse,
    RawRequest,
    Timeout,
    first_read_timeout,
    upload_pieces,
)
from ..cancellation import on_cancel, shut_down
from ..httpx_import import httpx
from ..pool import Lease
from .httpx_connection import AsyncConnection, HandshakeGuard, SyncConnection

_parse_url = lru_cache(maxsize=256)(httpx.URL)


def send(via: Any, request: RawRequest, timeout: Timeout) -> HttpResponse:
    """`via` is a `Lease`, or a client of httpx or httpx2."""
    if not isinstance(via, Lease):
        built = _build(via.build_request, request, timeout)
        response = via.send(built, stream=True, follow_redirects=False)
        return _wrap(_SyncResponse, built, timeout, response)
    with via:
        connection = via.connection or via.hold(SyncConnection(via.origin))
        built = _build(_new_request, request, timeout)
        return _wrap(_SyncResponse, built, timeout, connection.handle_request(built), via)


async def asend(via: Any, request: RawRequest, timeout: Timeout) -> HttpResponse:
    if not isinstance(via, Lease):
        trace = {"trace": HandshakeGuard().trace} if request.url.startswith("https:") else {}
        built = _build(via.build_request, request, timeout, **trace)
        response = await via.send(built, stream=True, follow_redirects=False)
        return _wrap(_AsyncResponse, built, timeout, response)
    async with via:
        connection = via.connection or via.hold(AsyncConnection(via.origin))
        built = _build(_new_request, request, timeout)
        response = await connection.handle_async_request(built)
        return _wrap(_AsyncResponse, built, timeout, response, via)


def _build(new: Any, request: RawRequest, timeout: Timeout, **extensions: Any) -> Any:
    silence, body = timeout.read, request.body
    seconds = {"connect": timeout.connect, "write": silence, "pool": silence}
    extensions["timeout"] = {**seconds, "read": first_read_timeout(request, timeout)}
    built = new(
        request.method, request.url, headers=request.headers, content=body, extensions=extensions
    )
    if len(body) > UPLOAD_PIECE_BYTES:
        built.stream = _piecewise(built.stream.__class__)(body)
    return built


def _new_request(
    method: str, url: str, headers: Mapping[str, str], content: bytes, extensions: dict[str, Any]
) -> httpx.Request:
    """`httpx.Request`, which is several times quicker when it has no headers to add."""
    address = _parse_url(url)
    complete = {b"host": address.netloc}
    for name, value in headers.items():
        complete[name.lower().encode("ascii")] = value.encode("ascii")
    if content or method != "GET":
        complete[b"content-length"] = b"%d" % len(content)
    stream = httpx.ByteStream(content)
    return httpx.Request(method, address, headers=complete, stream=stream, extensions=extensions)


@cache
def _piecewise(byte_stream: Any) -> Any:
    """A subclass of httpx's or httpx2's `ByteStream` that is written in pieces."""

    class Upload(byte_stream):  # type: ignore[misc]
        def __iter__(self) -> Iterator[bytes]:
            return chain.from_iterable(map(upload_pieces, super().__iter__()))

        async def __aiter__(self) -> AsyncIterator[bytes]:
            for piece in self:
                yield piece

    return Upload


def _wrap(
    kind: Callable[..., HttpResponse],
    built: Any,
    timeout: Timeout,
    response: Any,
    lease: Any = None,
) -> HttpResponse:
    built.extensions["timeout"]["read"] = timeout.read  # for the body
    if not response.is_stream_consumed:
        return kind(response, lease)
    # A hook or a mock transport of the caller's has read and decoded the body already.
    headers = {k: v for k, v in response.headers.items() if k != "content-encoding"}
    return BufferedResponse(response.status_code, headers, response.content)


class _SyncResponse(HttpResponse):
    def __init__(self, response: Any, lease: Lease | None) -> None:
        super().__init__(response.status_code, dict(response.headers.items()))
        self._response = response
        self._lease = lease
        # Empty once the body has ended. An HTTP/2 socket is shared, and must not be shut down.
        self._stoppers: list[Callable[[], None]] = []
        self._chunks = chain(response.stream, iter(self._stoppers.clear, None))
        network = response.extensions.get("network_stream")
        if network and response.http_version != "HTTP/2":
            self._stoppers.append(partial(shut_down, network.get_extra_info("socket")))
            on_cancel(self._stoppers[0])

    def __iter__(self) -> Iterator[bytes]:
        return self._chunks

    def close(self, reuse: bool = False) -> None:
        try:
            if reuse and self._stoppers and not sys.is_finalizing():
                # The answer is whole, whatever happens to the socket now.
                with suppress(Exception), Alarm(DRAIN_SECONDS, self._stoppers.pop()):
                    for _ in self._chunks:
                        pass
        finally:
            self._response.close()
            if self._lease:
                self._lease.release(reuse)


class _AsyncResponse(HttpResponse):
    def __init__(self, response: Any, lease: Lease | None) -> None:
        super().__init__(response.status_code, dict(response.headers.items()))
        self._response = response
        self._lease = lease
        self._chunks: AsyncIterator[bytes] = aiter(response.stream)

    def __aiter__(self) -> AsyncIterator[bytes]:
        return self._chunks

    async def aclose(self, reuse: bool = False) -> None:
        import asyncio  # slow to import, and already loaded when this runs

        drained = False
        try:
            if reuse and not self._response.is_closed:
                with suppress(Exception):
                    async with asyncio.timeout(DRAIN_SECONDS):
                        async for _ in self._chunks:
                            pass
                    await self._response.aclose()
                    drained = True
        finally:
            # First the socket, which closes before any await that a cancellation could cut.
            if self._lease:
                await self._lease.arelease(drained)
            await self._response.aclose()
