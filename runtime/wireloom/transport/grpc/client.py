"""Sends gRPC calls. The URL ends with the method, and the headers become metadata."""

import asyncio
import os
import re
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import grpc

from ...model.errors import ConfigError, CorruptFrameError, ProviderError, TransportError
from ...model.limits import Limits
from ...provider.definition import Provider
from ..alarm import Alarm
from ..base import BODY_HEADERS, HttpResponse, RawRequest, Timeout
from ..cancellation import on_cancel
from ..environment import proxy_for
from ..pool import Lease, PooledClient
from .status import error_of

_METADATA_NAME = re.compile(r"[a-z0-9_.-]+(?<!-bin)")
_LARGEST_OPTION = 2**31 - 1
_SHORTEST_WAIT_MS = 100


class GrpcClient(PooledClient):
    """A call has a channel to itself, so dropping one that failed disturbs no other call."""

    def __init__(self, provider: Provider, limits: Limits, unary_url: str | None) -> None:
        super().__init__()
        self.provider = provider
        self.limits = limits
        self.unary_url = unary_url

    def send(self, request: RawRequest, timeout: Timeout) -> HttpResponse:
        lease = self._lease(request.url)
        with lease:
            if not lease.connection:
                lease.hold(_open_channel(grpc, lease.origin, timeout, self.limits))
            response = _Messages(self, lease, request, timeout.read)
        on_cancel(response.call.cancel)
        return response

    async def asend(self, request: RawRequest, timeout: Timeout) -> HttpResponse:
        lease = await self._alease(request.url)
        async with lease:
            if not lease.connection:
                channel = _open_channel(grpc.aio, lease.origin, timeout, self.limits)
                lease.hold(_AsyncChannel(channel))
            return _Messages(self, lease, request, timeout.read)


class _AsyncChannel:
    """Gives a channel's `close` the name that the pool calls."""

    def __init__(self, channel: Any) -> None:
        self.unary_stream, self.aclose = channel.unary_stream, channel.close


class _Messages(HttpResponse):
    """Starts a call. On the wire, a unary call is a stream of one message."""

    framed = True

    def __init__(
        self, client: GrpcClient, lease: Lease, request: RawRequest, seconds: float | None
    ) -> None:
        super().__init__(200, {})
        self._client = client
        self._lease = lease
        self._seconds = seconds
        self._unary = request.url == client.unary_url
        self._count = 0
        left_out = (*BODY_HEADERS, "user-agent")
        metadata = tuple((k, v) for k, v in request.headers.items() if k not in left_out)
        if not all(_METADATA_NAME.fullmatch(k) and "\t" not in v for k, v in metadata):
            raise ConfigError("gRPC takes no header with a tab, or punctuation or -bin in its name")
        method = lease.connection.unary_stream(urlsplit(request.url).path)
        self.call = method(request.body, metadata=metadata)

    def __iter__(self) -> Iterator[bytes]:
        alarm = Alarm(self._seconds, self.call.cancel)
        with self._errors():
            while True:
                try:
                    with alarm:
                        message: Any = next(self.call, None)
                finally:
                    if alarm.fired:
                        raise TimeoutError
                if self._ends_with(message):
                    return
                yield message

    async def __aiter__(self) -> AsyncIterator[bytes]:
        # An alarm costs a fraction of what `asyncio.timeout` does for each message.
        loop = asyncio.get_running_loop()
        alarm = Alarm(self._seconds, partial(loop.call_soon_threadsafe, self.call.cancel))
        with self._errors():
            while True:
                try:
                    with alarm:
                        message = await self.call.read()
                except asyncio.CancelledError:
                    if (task := asyncio.current_task()) and task.cancelling():
                        raise
                    if not alarm.fired:
                        # Nobody cancelled the caller: this is how grpcio reports a closed channel.
                        origin = self._lease.origin
                        raise TransportError(f"the call to {origin} was cut off") from None
                if alarm.fired:
                    raise TimeoutError
                if self._ends_with(message):
                    return
                yield message

    def close(self, reuse: bool = False) -> None:
        self.call.cancel()
        self._lease.release(reuse)

    async def aclose(self, reuse: bool = False) -> None:
        self.call.cancel()
        await self._lease.arelease(reuse)

    def _ends_with(self, message: object) -> bool:
        ended = not isinstance(message, bytes)
        self._count += not ended
        if self._unary and self._count != 1:
            raise CorruptFrameError("the answer to a unary call is not exactly one message")
        return ended

    @contextmanager
    def _errors(self) -> Iterator[None]:
        client, origin = self._client, self._lease.origin
        try:
            yield
        except TimeoutError:
            raise TransportError(
                f"timed out: {origin} sent nothing for {self._seconds} s"
            ) from None
        except grpc.RpcError as failed:
            error = error_of(failed, client.provider.errors, client.limits, origin)
            if isinstance(error, ProviderError) and self._count and not self._unary:
                error.status = None  # as for an error inside a successful HTTP response
            raise error from failed


def _open_channel(api: Any, origin: str, timeout: Timeout, limits: Limits) -> Any:
    """With the proxy, certificates and limits of an HTTP call. Only http:// goes without TLS."""
    address, proxy = urlsplit(origin), proxy_for(origin)
    if proxy and not proxy.startswith("http://"):  # grpcio would go around it
        raise ConfigError("gRPC can use only a proxy whose address starts with http://")
    secure = address.scheme != "http"
    # With no scheme of its own, a host called "unix" would name a socket file.
    target = f"dns:///{address.netloc}" + ("" if address.port else ":443" if secure else ":80")
    connect_ms = _LARGEST_OPTION if timeout.connect is None else int(timeout.connect * 1000)
    options = [
        ("grpc.primary_user_agent", "wireloom"),
        ("grpc.max_receive_message_length", min(limits.max_frame_bytes, _LARGEST_OPTION)),
        # Despite its name, this is how long one attempt to connect may take.
        ("grpc.min_reconnect_backoff_ms", min(max(connect_ms, _SHORTEST_WAIT_MS), _LARGEST_OPTION)),
        ("grpc.initial_reconnect_backoff_ms", _SHORTEST_WAIT_MS),
        # Otherwise a new channel would inherit a failed one's back-off, and fail without trying.
        ("grpc.use_local_subchannel_pool", 1),
        # A service config could add retries and deadlines of its own.
        ("grpc.service_config_disable_resolution", 1),
        ("grpc.http_proxy", proxy) if proxy else ("grpc.enable_http_proxy", 0),
    ]
    if not secure:
        return api.insecure_channel(target, options)
    roots = Path(path).read_bytes() if (path := os.environ.get("SSL_CERT_FILE")) else None
    return api.secure_channel(target, grpc.ssl_channel_credentials(roots), options)
