"""The connection pool of every transport. A connection serves one call at a time.

httpcore's pool scans all its connections on every request, which is quadratic under load. A stack
of idle connections costs the same for one call as for thousands, and needs no lock.
"""

from __future__ import annotations

import os
import sys
import time
import weakref
from collections import deque
from collections.abc import AsyncGenerator, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any, TypeVar

from .base import KEEPALIVE_SECONDS, origin_of
from .cancellation import SENDING, ActiveCalls

MAX_IDLE = 256

ConnectionT = TypeVar("ConnectionT")


class Pool:
    """The connections of one process, each with a `close` method."""

    def __init__(self, idle_seconds: float) -> None:
        self.open: set[Any] = set()
        self.closed = False
        self._idle_seconds = idle_seconds
        self._idle: dict[str, deque[tuple[float, Any]]] = {}

    def take(self, origin: str) -> Any:
        """The newest idle connection, or `None`. No two threads can `pop` the same one."""
        try:
            expires, connection = self._idle[origin].pop()
        except LookupError:
            return None
        if expires > time.monotonic():
            return connection
        self._idle[origin].appendleft((expires, connection))
        return None

    def keep(self, origin: str, connection: Any) -> None:
        expires = time.monotonic() + self._idle_seconds
        self._idle.setdefault(origin, deque()).append((expires, connection))

    def surplus(self) -> Iterator[Any]:
        """Removes the idle connections that should be closed."""
        for idle in self._idle.copy().values():
            try:
                while self.closed or len(idle) > MAX_IDLE or idle[0][0] < time.monotonic():
                    yield idle.popleft()[1]
            except IndexError:
                continue  # none is left

    def close(self) -> None:
        """A connection that is in use closes when it is released."""
        self.closed = True
        Lease(self, "").release()


# Keeps each pool from the garbage collector, which cannot await, until it has been closed.
_loop_pools: set[LoopPool] = set()


class LoopPool(Pool):
    """The connections of one event loop, each with an `aclose` method. They end with that loop."""

    def __init__(self, idle_seconds: float, loop: Any) -> None:
        super().__init__(idle_seconds)
        self.loop = loop
        # For a library with a pool of its own: the one session that serves every call.
        self.session: Any = None
        self.guard = self._close_with_loop()
        _loop_pools.difference_update([p for p in _loop_pools.copy() if p.loop.is_closed()])
        _loop_pools.add(self)

    def close(self) -> None:
        """From any thread."""
        self.closed = True
        with suppress(RuntimeError):  # the loop is closed
            self.loop.call_soon_threadsafe(self._start_closing)

    async def aclose(self) -> None:
        self.closed = True
        self._idle.clear()
        for connection in self.open.copy():
            await connection.aclose()
            self.open.discard(connection)
        _loop_pools.discard(self)
        if not self.guard.ag_running:  # type: ignore[attr-defined]
            await self.guard.aclose()

    def _start_closing(self) -> None:
        if self in _loop_pools:
            self._closing = self.loop.create_task(self.aclose())

    async def _close_with_loop(self) -> AsyncGenerator[None, None]:
        # `asyncio.run` closes suspended generators as it ends; it offers no other hook.
        try:
            yield
        finally:
            if self in _loop_pools:
                await self.aclose()


class Lease:
    """One call's hold on a connection. Until `hold`, `connection` is an idle one or `None`.

    A `with` or `async with` block releases it only if the block fails.
    """

    def __init__(self, pool: Pool, origin: str) -> None:
        self.origin = origin
        self.connection = pool.take(origin)
        self._pool = pool

    def hold(self, connection: ConnectionT) -> ConnectionT:
        self.connection = connection
        self._pool.open.add(connection)
        return connection

    def release(self, reuse: bool = False) -> None:
        if not sys.is_finalizing():  # closing could wait for threads that no longer run
            for connection in self._to_close(reuse):
                connection.close()

    async def arelease(self, reuse: bool = False) -> None:
        for connection in self._to_close(reuse):
            await connection.aclose()

    def __enter__(self) -> None:
        pass

    def __exit__(self, failure: object, *details: object) -> None:
        if failure:
            self.release()

    async def __aenter__(self) -> None:
        pass

    async def __aexit__(self, failure: object, *details: object) -> None:
        if failure:
            await self.arelease()

    def _to_close(self, reuse: bool) -> Iterator[Any]:
        own, self.connection = self.connection, None
        if own and reuse:
            self._pool.keep(self.origin, own)
        for connection in chain([own] if own and not reuse else [], self._pool.surplus()):
            yield connection
            self._pool.open.discard(connection)


class PooledClient:
    """The base of wireloom's own clients: a pool for each process and each event loop."""

    idle_seconds = KEEPALIVE_SECONDS

    def __init__(self) -> None:
        # By process id and loop. `setdefault` picks one winner, with no lock for a fork to copy.
        self._pools: dict[tuple[int, Any], Any] = {}
        self._calls = ActiveCalls()
        weakref.finalize(self, _close_pools, self._pools)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_pools"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        PooledClient.__init__(self)
        vars(self).update(state)

    def close(self) -> None:
        """Stop the calls in flight, and close all connections. A later call opens new ones."""
        self._calls.cancel()
        _close_pools(self._pools)

    async def aclose(self) -> None:
        pool = None
        with suppress(RuntimeError):  # the running loop is not asyncio's, so it has no pool
            pool = self._pools.pop(_loop_key(), None)
        self.close()
        if pool:
            await pool.aclose()

    def _lease(self, url: str) -> Lease:
        self._calls.add(SENDING.get())
        key = os.getpid(), None
        pool = self._pools.get(key) or self._pools.setdefault(key, Pool(self.idle_seconds))
        return Lease(pool, origin_of(url))

    async def _alease(self, url: str) -> Lease:
        return Lease(await self._loop_pool(), origin_of(url))

    async def _loop_pool(self) -> LoopPool:
        self._calls.add(SENDING.get())
        pool: LoopPool | None = self._pools.get(key := _loop_key())
        if pool is None or pool.closed:
            for old in self._pools.copy():
                if old[1] and old[1].is_closed():
                    self._pools.pop(old, None)
            pool = self._pools[key] = LoopPool(self.idle_seconds, key[1])
            await anext(pool.guard)
        return pool


def _loop_key() -> tuple[int, Any]:
    import asyncio  # slow to import, and already loaded when this runs

    return os.getpid(), asyncio.get_running_loop()


def _close_pools(pools: dict[tuple[int, Any], Any]) -> None:
    """A forked child leaves its parent's pools alone."""
    for key in pools.copy():
        if key[0] == os.getpid() and (pool := pools.pop(key, None)):
            pool.close()
