"""One try at a request, on any transport: authorise, send, follow redirects, check the status."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from itertools import chain
from time import time
from typing import Any
from urllib.parse import urljoin

import msgspec

from ..model.errors import LlmError, ProviderError
from ..model.limits import Limits
from ..model.origin import Origin
from ..transport.base import HttpClient, HttpResponse, RawRequest, Timeout, origin_of
from ..transport.body import Body, failure_of
from ..transport.cancellation import SENDING, Cancellation
from ..transport.secrecy import check_headers, redact, redact_text, secrets_of, without_cookies
from ..transport.signing.base import Signer
from ..wire.sources import ItemSource, WireSource
from .raw_adapter import Authorizer, RawAdapter
from .retry import RetryPolicy, retry_after, should_retry

_DEFAULT_HEADERS = {"accept-encoding": "gzip", "user-agent": "wireloom"}
_MAX_REDIRECTS = 5


class Route(msgspec.Struct, frozen=True):
    """All that decides how a request is sent. A call can be given a changed copy."""

    adapter: RawAdapter
    client: HttpClient
    timeout: Timeout
    limits: Limits
    policy: RetryPolicy
    # Those that the caller gave for one call.
    headers: Mapping[str, str] = {}

    def origin(self, headers: Mapping[str, str]) -> Origin:
        """That of an answer that has just come with `headers`."""
        info, request_id = self.adapter.info(), self.adapter.request_id(headers)
        origin = Origin(info.name, info.model, request_id, self.adapter.price_list(), time())
        return origin.with_headers(without_cookies(headers))


class Attempt:
    """`open` gives the body of a successful response, or raises. Close it however it ends."""

    def __init__(self, route: Route, request: RawRequest, cancellation: Cancellation) -> None:
        bare = msgspec.structs.replace(request, headers=_DEFAULT_HEADERS)
        self.request = bare.with_headers(request.headers)
        self.body: Body | None = None
        # Whether the rest of its stream is of no use: it is whole, stopped, or to be tried again.
        self.ended = False
        self._source: WireSource | None = None
        self._route = route
        self._cancellation = cancellation
        self._sent: list[RawRequest] = []

    def open(self) -> Body:
        while True:
            request = self.request
            if authorize := self._route.adapter.authorizer():
                request = _authorized(authorize, request, self._cancellation)
            request, timeout = self._start_sending(request)
            try:
                body = self._received(self._route.client.send(request, timeout))
            except Exception as error:
                raise failure_of(error, origin_of(request.url), self._cancellation)  # noqa: B904
            finally:
                SENDING.set(None)
            if body.status < 300:
                return body
            if not self._follows(body):
                raise self._refusal(body, body.read())
            self.close()

    async def aopen(self) -> Body:
        while True:
            request = self.request
            if authorize := self._route.adapter.authorizer():
                request = await _aauthorized(authorize, request)
            request, timeout = self._start_sending(request)
            try:
                body = self._received(await self._route.client.asend(request, timeout))
            except Exception as error:
                raise failure_of(error, origin_of(request.url), self._cancellation)  # noqa: B904
            finally:
                SENDING.set(None)
            if body.status < 300:
                return body
            if not self._follows(body):
                raise self._refusal(body, await body.aread())
            await self.aclose()

    def source(self, body: Body) -> ItemSource:
        """The items of a streamed `body`."""
        adapter, client = self._route.adapter, self._route.client
        source = adapter.parse_sse_stream(client, self.request, body.unwrapped()).source
        if isinstance(source, WireSource):
            source.redact = partial(_redact_text, self._sent)
            self._source = source
        return source

    def abort(self, error: LlmError) -> list[Any]:
        """What the stream still holds of whole parts, and then `error`."""
        return self._source.abort(error) if self._source else [error]

    def close(self) -> None:
        body, self.body = self.body, None
        if body:
            body.close()

    async def aclose(self) -> None:
        body, self.body = self.body, None
        if body:
            await body.aclose()

    def secrets(self) -> list[str]:
        return [secret for request in self._sent for secret in secrets_of(request)]

    def origin(self) -> Origin:
        return self._route.origin(self.body.headers if self.body else {})

    def complete_error(self, error: LlmError) -> bool | None:
        """Add what the headers say and remove secrets. Returns the server's word on retrying."""
        headers = self.body.headers if self.body else {}
        if isinstance(error, ProviderError):
            error.headers = error.headers or dict(headers)
            error.request_id = error.request_id or self._route.adapter.request_id(headers)
            if (hint := retry_after(headers)) is not None:
                error.retry_after = hint
        redact(error, self.secrets())
        return should_retry(headers) if isinstance(error, ProviderError) and error.status else None

    def _start_sending(self, request: RawRequest) -> tuple[RawRequest, Timeout]:
        """The authorised `request` as it is to go out, and the time that is left for it."""
        cancellation, timeout = self._cancellation, self._route.timeout
        # A credential that the caller gave for this call wins over the client's own.
        if names := self._route.headers:
            given = {name: value for name, value in self.request.headers.items() if name in names}
            request = request.with_headers(given)
        check_headers(request.headers)
        left = cancellation.seconds_left()
        if cancellation.error:
            raise cancellation.error
        if left is not None:  # for the waits that a cancellation cannot reach
            connect, read = (min(wait or left, left) for wait in (timeout.connect, timeout.read))
            timeout = Timeout(connect=connect, read=read, total=left)
        self._sent.append(request)
        SENDING.set(cancellation)
        return request, timeout

    def _received(self, response: HttpResponse) -> Body:
        origin = origin_of(self.request.url)
        self.body = Body(response, origin, self._route.limits, self._cancellation)
        return self.body

    def _follows(self, response: Body) -> bool:
        """Only 307 and 308 repeat a POST, and credentials must stay with their origin."""
        location = response.headers.get("location", "")
        if response.status not in (307, 308) or len(self._sent) > _MAX_REDIRECTS:
            return False
        try:
            url = urljoin(self.request.url, location)
            if not location or origin_of(url) != origin_of(self.request.url) or "@" in location:
                return False
        except ValueError:
            return False
        self.request = msgspec.structs.replace(self.request, url=url)
        return True

    def _refusal(self, response: Body, body: bytes) -> ProviderError:
        if response.status >= 400:
            return self._route.adapter.parse_error(response.status, response.headers, body)
        target = response.headers.get("location", "").partition("?")[0][:200] or "nowhere"
        message = f"the server redirects to {target}, which is not followed; check base_url"
        return ProviderError(message, status=response.status)


def _authorized(
    authorize: Authorizer, request: RawRequest, cancellation: Cancellation
) -> RawRequest:
    if not isinstance(authorize, Signer):
        return authorize(request)
    cancellation.wait(future=(look_up := authorize.look_up()))
    return authorize.sign(request, look_up.result())


async def _aauthorized(authorize: Authorizer, request: RawRequest) -> RawRequest:
    import asyncio  # slow to import, and already loaded when this runs

    if not isinstance(authorize, Signer):
        return await asyncio.to_thread(authorize, request)
    return authorize.sign(request, await asyncio.wrap_future(authorize.look_up()))


def _redact_text(sent: list[RawRequest], text: str) -> str:
    return redact_text(text, chain.from_iterable(map(secrets_of, sent)))
