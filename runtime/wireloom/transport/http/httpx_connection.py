"""httpx transports that hold one connection each, for wireloom's own pool.

A request on an open connection skips the pool of httpcore, the library under httpx. It still goes
through httpx's `handle_request`, which is where mocking and tracing libraries attach.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from ..base import KEEPALIVE_SECONDS
from ..cancellation import on_cancel, shut_down
from ..environment import proxy_for, tls_context
from ..httpx_import import httpx

_ONE_CONNECTION = httpx.Limits(max_connections=1, keepalive_expiry=KEEPALIVE_SECONDS)


class SyncConnection(httpx.HTTPTransport):
    _pool: Any

    def __init__(self, origin: str) -> None:
        super().__init__(tls_context(origin), proxy=proxy_for(origin), limits=_ONE_CONNECTION)
        self._pool = _SyncShortcut(self._pool)


class AsyncConnection(httpx.AsyncHTTPTransport):
    _pool: Any

    def __init__(self, origin: str) -> None:
        super().__init__(tls_context(origin), proxy=proxy_for(origin), limits=_ONE_CONNECTION)
        self._pool = _AsyncShortcut(self._pool)


class HandshakeGuard:
    """Closes the socket of a cancelled TLS handshake, which httpcore leaves open."""

    _network: Any = None

    async def trace(self, event: str, info: dict[str, Any]) -> None:
        if event.endswith(".connect_tcp.complete"):
            self._network = info["return_value"]
        elif event.endswith(".start_tls.failed") and self._network is not None:
            await self._network.aclose()


class _SyncShortcut:
    """It remembers its socket, so that another thread can stop a call that has no response yet."""

    def __init__(self, pool: Any) -> None:
        self._pool, self.close = pool, pool.close
        self._shut_down: Callable[[], None] | None = None

    def handle_request(self, request: Any) -> Any:
        if connection := _ready_connection(self._pool):
            on_cancel(self._shut_down)
            return connection.handle_request(request)
        request.extensions["trace"] = self._trace
        return self._pool.handle_request(request)

    def _trace(self, event: str, info: dict[str, Any]) -> None:
        if event.endswith((".connect_tcp.complete", ".start_tls.complete")):
            self._shut_down = partial(shut_down, info["return_value"].get_extra_info("socket"))
            on_cancel(self._shut_down)


class _AsyncShortcut:
    def __init__(self, pool: Any) -> None:
        self._pool, self.aclose = pool, pool.aclose

    def handle_async_request(self, request: Any) -> Any:
        if connection := _ready_connection(self._pool):
            return connection.handle_async_request(request)
        request.extensions["trace"] = HandshakeGuard().trace
        return self._pool.handle_async_request(request)


def _ready_connection(pool: Any) -> Any:
    """`None` if httpcore's pool has to open a connection, or replace one that the server closed."""
    for connection in pool.connections:
        if connection.is_available() and not connection.has_expired():
            return connection
    return None
