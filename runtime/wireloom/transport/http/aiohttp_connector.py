"""aiohttp's connector, with less memory for each TLS connection.

asyncio gives every TLS connection a read buffer of 256 kB, and has no setting for its size. This
connector runs asyncio's own TLS protocol with a small one that grows when a read fills it.
A tunnel through a proxy keeps the large buffer, since aiohttp starts its TLS by another route.
"""

import asyncio
from asyncio.sslproto import SSLProtocol
from collections.abc import Callable
from ssl import CertificateError, SSLError
from typing import Any

import aiohttp


class _SmallBufferTls(SSLProtocol):
    max_size: int = 16 * 1024  # type: ignore[misc]

    def buffer_updated(self, nbytes: int) -> None:
        if nbytes == self.max_size:  # more is waiting, so larger reads will pay
            self.max_size = min(4 * nbytes, SSLProtocol.max_size)
        super().buffer_updated(nbytes)


class Connector(aiohttp.TCPConnector):
    async def _wrap_create_connection(  # type: ignore[override]
        self, new_protocol: Callable[[], Any], **settings: Any
    ) -> tuple[asyncio.Transport, Any]:
        connect, loop = super()._wrap_create_connection, asyncio.get_running_loop()
        # Other loops, such as uvloop, have a TLS of their own.
        if not (settings.get("ssl") and isinstance(loop, asyncio.BaseEventLoop)):
            return await connect(new_protocol, **settings)
        context, host = settings.pop("ssl"), settings.pop("server_hostname")
        protocol, handshake = new_protocol(), loop.create_future()
        transport = None
        try:
            transport, _ = await connect(
                lambda: _SmallBufferTls(loop, protocol, context, handshake, server_hostname=host),
                **settings,
            )
            await handshake
        except BaseException as error:
            handshake.cancel()
            if transport:
                transport.abort()
                if isinstance(error, OSError):
                    raise _failure(settings["req"], error) from error
            raise
        return protocol.transport, protocol


def _failure(request: aiohttp.ClientRequest, error: OSError) -> aiohttp.ClientConnectorError:
    """What aiohttp raises for a failed handshake, after which it tries the host's next address."""
    if isinstance(error, CertificateError):
        return aiohttp.ClientConnectorCertificateError(request.connection_key, error)
    if isinstance(error, SSLError):
        return aiohttp.ClientConnectorSSLError(request.connection_key, error)
    return aiohttp.ClientConnectorError(request.connection_key, error)
