"""One request and its response, on aiohttp."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from functools import lru_cache
from ssl import SSLContext
from time import monotonic
from typing import Any

import aiohttp
from aiohttp.client_proto import ResponseHandler
from yarl import URL

from .. import base
from ..base import (
    DRAIN_SECONDS,
    KEEPALIVE_SECONDS,
    BufferedResponse,
    HttpResponse,
    RawRequest,
    Timeout,
    origin_of,
)
from ..environment import proxy_for, tls_context
from .aiohttp_connector import Connector

_WATCH_SECONDS = 1.0
# asyncio buffers 64 kB before it makes a writer wait, so a body of this size cannot stall.
_WRITTEN_AT_ONCE = 32 * 1024
_client_timeout = lru_cache(maxsize=16)(aiohttp.ClientTimeout)


class Session:
    def __init__(self) -> None:
        # Not `trust_env`, which would also add credentials from ~/.netrc.
        self._session = aiohttp.ClientSession(
            connector=Connector(limit=0, keepalive_timeout=KEEPALIVE_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
        )
        # For each origin, its proxy and its certificates.
        self._routes: dict[str, tuple[str | None, SSLContext]] = {}

    async def send(self, request: RawRequest, timeout: Timeout) -> HttpResponse:
        if len(request.body) <= _WRITTEN_AT_ONCE:
            return _wrap(await self._request(request, request.body, timeout), timeout)
        seconds = timeout.read and timeout.read + (timeout.connect or 0)

        def restart_clock() -> None:
            with suppress(RuntimeError):  # the server answered before the upload ended
                clock.reschedule(seconds and asyncio.get_running_loop().time() + seconds)

        # aiohttp's own clock starts only once the body is written, which may never happen.
        async with asyncio.timeout(seconds) as clock:
            response = await self._request(request, _Upload(request.body, restart_clock), timeout)
        return _wrap(response, timeout)

    def _request(
        self, request: RawRequest, body: object, timeout: Timeout
    ) -> Awaitable[aiohttp.ClientResponse]:
        if (origin := origin_of(request.url)) not in self._routes:
            self._routes[origin] = proxy_for(origin), tls_context(origin)
        proxy, certificates = self._routes[origin]
        first_read = base.first_read_timeout(request, timeout)
        return self._session.request(
            request.method,
            URL(request.url, encoded=True),
            headers=request.headers,
            data=body,
            allow_redirects=False,
            proxy=proxy,
            ssl=certificates,
            timeout=_client_timeout(connect=timeout.connect, sock_read=first_read),
        )

    async def aclose(self) -> None:
        await self._session.close()


class _Upload(aiohttp.Payload):
    """A large body. Given up half-way, its socket would stay open until the rest had been read."""

    def __init__(self, body: bytes, on_progress: Callable[[], None]) -> None:
        super().__init__(body)
        self._on_progress = on_progress
        self._size = len(body)

    def decode(self, encoding: str = "utf-8", errors: str = "strict") -> str:
        return str(self._value, encoding, errors)

    async def write(self, writer: Any) -> None:
        transport = writer.transport
        try:
            for piece in base.upload_pieces(self._value, self._on_progress):
                await writer.write(piece)
        except asyncio.CancelledError:
            if transport is not None:
                transport.abort()
            raise


def _wrap(response: aiohttp.ClientResponse, timeout: Timeout) -> HttpResponse:
    headers = {name.lower(): value for name, value in response.headers.items()}
    content = response.content
    if response.connection is None and content.is_eof() and not content.exception():
        # A short body comes with its headers, and aiohttp has taken the connection back already.
        return BufferedResponse(response.status, headers, content.read_nowait())
    return _Response(response, headers, timeout.read)


class _Response(HttpResponse):
    def __init__(
        self,
        response: aiohttp.ClientResponse,
        headers: dict[str, str],
        longest_silence: float | None,
    ) -> None:
        super().__init__(response.status, headers)
        self._response = response
        self._longest_silence = longest_silence or float("inf")
        self._waiting_since: float | None = None
        self._watch: asyncio.TimerHandle | None = None
        if response.connection and (protocol := response.connection.protocol) is not None:
            # aiohttp would set a new timer for every read, which is a fifth of an event's cost.
            protocol.read_timeout = None
            self._check(protocol)

    def _check(self, protocol: ResponseHandler, stuck_at: int | None = None) -> None:
        """End a read that has waited too long, or that nothing could end."""
        content, since = self._response.content, self._waiting_since
        if content.is_eof() or content.exception():
            return
        call_later = asyncio.get_running_loop().call_later
        left = self._longest_silence - (0 if since is None else monotonic() - since)
        if since is None or (left > 0 and protocol.is_connected()):
            self._watch = call_later(min(left, _WATCH_SECONDS), self._check, protocol)
        elif stuck_at != content.total_bytes:
            # If the loop was blocked, bytes may be waiting. Give it a turn to deliver them.
            self._watch = call_later(0, self._check, protocol, content.total_bytes)
        elif left <= 0:
            content.set_exception(aiohttp.SocketTimeoutError("timed out reading the body"))
        else:  # At a malformed chunk, aiohttp closes the socket and leaves its reader waiting.
            content.set_exception(aiohttp.ClientPayloadError("the body is malformed"))

    async def __aiter__(self) -> AsyncIterator[bytes]:
        content = self._response.content
        try:
            self._waiting_since = monotonic()
            while chunk := await content.readany():
                self._waiting_since = None
                yield chunk
                self._waiting_since = monotonic()
        except Exception:
            # aiohttp raises ahead of the bytes that came before the fault, until that is cleared.
            content.set_exception(None)  # type: ignore[arg-type]
            if unread := content.read_nowait():
                yield unread
            raise

    def close(self, reuse: bool = False) -> None:
        if self._watch:
            self._watch.cancel()
        # At the body's end, aiohttp has already taken the connection back.
        if (connection := self._response.connection) and connection.transport:
            connection.transport.abort()  # closing TLS politely would wait for the server
        self._response.close()

    async def aclose(self, reuse: bool = False) -> None:
        content = self._response.content
        try:
            if reuse and not content.is_eof():
                with suppress(Exception):  # the answer is whole, whatever happens to the socket
                    async with asyncio.timeout(DRAIN_SECONDS):
                        while await content.readany():
                            pass
        finally:
            self.close()
