"""The two HTTP clients that callers can name."""

from __future__ import annotations

import sys
from functools import cache
from typing import Any

from ...model.errors import ConfigError
from ...model.extras import import_extra
from ..base import HttpClient, HttpResponse, RawRequest, Timeout
from ..pool import PooledClient


class HttpxClient(PooledClient):
    """Sends through the caller's httpx or httpx2 clients, which it never closes, or its own pools.

    Its own pools serve any number of threads and event loops, and start afresh after a fork.
    """

    def __init__(self, client: Any = None, async_client: Any = None) -> None:
        super().__init__()
        self._client = client
        self._async_client = async_client

    def __getstate__(self) -> dict[str, Any]:
        if self._client or self._async_client:
            raise TypeError("an httpx client cannot be pickled; connect without http_client=")
        return super().__getstate__()

    def send(self, request: RawRequest, timeout: Timeout) -> HttpResponse:
        if self._async_client and not self._client:
            raise _wrong_kind("an httpx.AsyncClient", "sync")
        via = self._client or self._lease(request.url)
        response: HttpResponse = _exchange().send(via, request, timeout)
        return response

    async def asend(self, request: RawRequest, timeout: Timeout) -> HttpResponse:
        if self._client and not self._async_client:
            raise _wrong_kind("an httpx.Client", "async")
        via = self._async_client or await self._alease(request.url)
        response: HttpResponse = await _exchange().asend(via, request, timeout)
        return response


class AiohttpClient(HttpxClient):
    """Async calls go through aiohttp, with one session for each event loop; sync calls use httpx."""

    def __init__(self) -> None:
        super().__init__()
        import_extra("aiohttp", "aiohttp")

    async def asend(self, request: RawRequest, timeout: Timeout) -> HttpResponse:
        pool = await self._loop_pool()
        if pool.session is None:
            from .aiohttp_exchange import Session

            pool.session = Session()
            pool.open.add(pool.session)
        response: HttpResponse = await pool.session.send(request, timeout)
        return response


@cache  # an import is slow even when the module is loaded
def _exchange() -> Any:
    from . import httpx_exchange

    return httpx_exchange


def as_http_client(client: object) -> HttpClient:
    if isinstance(client, HttpClient):
        return client
    # A library is already loaded if `client` is one of its own.
    for library in filter(None, map(sys.modules.get, ("httpx", "httpx2"))):
        if isinstance(client, library.Client):
            return HttpxClient(client)
        if isinstance(client, library.AsyncClient):
            return HttpxClient(async_client=client)
    raise TypeError(f"http_client is an HttpClient or an httpx client, not {type(client).__name__}")


def _wrong_kind(given: str, way: str) -> ConfigError:
    # Falling back on a pool of our own would bypass the caller's proxy and certificates.
    return ConfigError(
        f"http_client is {given}, which cannot make {way} calls;"
        " give both kinds as wireloom.HttpxClient(client, async_client)"
    )
