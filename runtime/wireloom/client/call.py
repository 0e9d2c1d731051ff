"""Runs a request as a series of attempts: one sync loop and one async loop around `Retries`."""

from __future__ import annotations

from collections.abc import AsyncGenerator, Callable, Generator
from contextlib import aclosing, closing
from typing import Any, TypeVar

import msgspec

from ..model.errors import LlmError, ProviderError, TruncatedError
from ..model.events import FinalResponse
from ..model.response import ChatResponse
from ..transport.base import RawRequest
from ..transport.cancellation import ActiveCalls, Cancellation
from ..wire.driver import DELTAS
from ..wire.sources import ItemSource
from .attempt import Attempt, Route
from .retry import Retries

ResultT = TypeVar("ResultT")
Parser = Callable[[bytes], Any]


class Call:
    """A request that is ready to send, once: with `fetch`, or as the `ItemSource` of a stream.

    `fetch` knows nothing of chat, so any operation gets the same credentials, retries and errors.
    """

    def __init__(
        self,
        route: Route,
        request: RawRequest,
        active: ActiveCalls | None = None,
        rebuild: Callable[[], RawRequest] | None = None,
    ) -> None:
        self.route = route
        self.request = request
        self.dropped = request.dropped
        self._rebuild = rebuild
        self._active = active or ActiveCalls()
        self._cancellation = Cancellation(route.timeout.total)
        self._retries = Retries(route.policy)
        # Whether a batch that ends with a delta can skip `_screen`.
        self._flowing = False
        self._source: ItemSource | None = None

    @property
    def retries(self) -> int:
        return self._retries.count

    @property
    def response_id(self) -> str | None:
        return getattr(self._source, "response_id", None)

    def fetch(self, parse: Callable[[bytes], ResultT]) -> ResultT:
        """What `parse` makes of the whole body. It may raise an `LlmError`, which can be retried."""
        result: ResultT = _result(list(self.batches(True, parse)))
        return result

    async def afetch(self, parse: Callable[[bytes], ResultT]) -> ResultT:
        result: ResultT = _result([batch async for batch in self.abatches(True, parse)])
        return result

    def cancel(self) -> None:
        self._cancellation.cancel(TruncatedError("the stream was closed before its end"))

    def batches(
        self, stop_at_error: bool, parse: Parser | None = None
    ) -> Generator[list[Any], None, None]:
        cancellation, retries = self._cancellation, self._retries
        self._active.add(cancellation)
        with cancellation.running():
            while (delay := retries.next_delay()) is not None:
                attempt = Attempt(self.route, self.request, cancellation)
                try:
                    if delay:
                        cancellation.wait(delay)
                    body = attempt.open()
                    if parse:
                        yield self._screen(attempt, [parse(body.read())])
                        continue
                    self._source = attempt.source(body)
                    with closing(self._source.batches(stop_at_error)) as batches:
                        for batch in batches:
                            if self._flowing and batch and type(batch[-1]) in DELTAS:
                                yield batch
                            else:
                                yield self._screen(attempt, batch, stop_at_error)
                                if attempt.ended:
                                    break
                            if cancellation.error:
                                raise cancellation.error
                except LlmError as error:
                    yield self._screen(attempt, attempt.abort(error))
                finally:
                    attempt.close()
        yield retries.held

    async def abatches(
        self, stop_at_error: bool, parse: Parser | None = None
    ) -> AsyncGenerator[list[Any], None]:
        cancellation, retries = self._cancellation, self._retries
        self._active.add(cancellation)
        with closing(cancellation.running_async()):
            while (delay := retries.next_delay()) is not None:
                attempt = Attempt(self.route, self.request, cancellation)
                try:
                    with cancellation:
                        if delay:
                            await _sleep(delay)
                        body = await attempt.aopen()
                        whole = await body.aread() if parse else b""
                    if parse:
                        yield self._screen(attempt, [parse(whole)])
                        continue
                    self._source = attempt.source(body)
                    async with aclosing(self._source.abatches(stop_at_error)) as batches:
                        with cancellation:
                            async for batch in batches:
                                cancellation.waiting = None  # the caller runs until the next read
                                if self._flowing and batch and type(batch[-1]) in DELTAS:
                                    yield batch
                                else:
                                    yield self._screen(attempt, batch, stop_at_error)
                                    if attempt.ended:
                                        break
                                cancellation.start_waiting()
                except LlmError as error:
                    yield self._screen(attempt, attempt.abort(error))
                finally:
                    await attempt.aclose()
        yield retries.held

    def _screen(
        self, attempt: Attempt, batch: list[Any], errors_are_last: bool = False
    ) -> list[Any]:
        """What the caller may see of `batch`. An error that will be retried is left out."""
        shown, cancellation = [], self._cancellation
        for count, item in enumerate(batch, 1):
            if isinstance(item, LlmError):
                left = cancellation.seconds_left()
                if stopped := cancellation.error:  # which is why the connection broke
                    item, left, attempt.ended = stopped, 0, True
                server_says = attempt.complete_error(item)
                if self._amend(item) or self._retries.schedule(item, server_says, left):
                    attempt.ended = True
                    break
            elif isinstance(item, (FinalResponse, ChatResponse)):
                item = msgspec.structs.replace(item, origin=attempt.origin())
                if isinstance(item, FinalResponse) and attempt.body:
                    attempt.ended = attempt.body.complete = True
            shown += self._retries.release(item)
            if errors_are_last and self._retries.committed:
                self._flowing, rest = True, batch[count:]
                return shown + rest[:-1] + self._screen(attempt, rest[-1:])
        return shown

    def _amend(self, error: LlmError) -> bool:
        """Send a changed request at once, if the adapter learns from `error` how to change it."""
        if not (self._rebuild and isinstance(error, ProviderError)) or self._retries.committed:
            return False
        if not self.route.adapter.learn(error) or (amended := self._rebuild()) == self.request:
            return False
        self.request, self._rebuild = amended, None
        self._retries.delay, self._retries.held = 0.0, []
        return True


async def _sleep(seconds: float) -> None:
    import asyncio  # slow to import, and already loaded when this runs

    await asyncio.sleep(seconds)


def _result(batches: list[list[Any]]) -> Any:
    [result] = [item for batch in batches for item in batch]
    if isinstance(result, LlmError):
        raise result
    return result
