"""A response's body as a call reads it: decompressed, within limits, and stopped on demand."""

from __future__ import annotations

import zlib
from collections.abc import AsyncIterator, Iterable, Iterator

from ..model.errors import CorruptFrameError, LlmError, TransportError, printable
from ..model.limits import Limits
from ..provider.error_rules import ErrorRules
from .base import BufferedResponse, HttpResponse
from .cancellation import Cancellation

_INFLATE_STEP = 64 * 1024
_GZIP = 16 + zlib.MAX_WBITS
_PAGE_START = 4096
_BLANK = b"\xef\xbb\xbf \t\r\n"


def failure_of(error: Exception, origin: str, cancellation: Cancellation) -> LlmError:
    """What to raise for a transport's exception. A cancelled call fails for its own reason."""
    cancellation.seconds_left()
    if isinstance(known := cancellation.error or error, LlmError):
        return known
    reason = f"{type(error).__name__}: {error}".removesuffix(": ")
    failure = TransportError(f"the request to {origin} failed: {reason}")
    failure.__cause__ = error
    return failure


class Body(HttpResponse):
    """Wraps any transport's response, and raises only `LlmError`."""

    def __init__(
        self, response: HttpResponse, origin: str, limits: Limits, cancellation: Cancellation
    ) -> None:
        super().__init__(response.status, response.headers)
        # Whether the answer was read to its end, so that the connection can serve another call.
        self.complete = False
        self.framed = response.framed
        self._response = response
        self._origin = origin
        self._limits = limits
        self._cancellation = cancellation
        self._encoding = self.headers.get("content-encoding", "").strip().lower()
        self._inflater = None if self._encoding in ("", "identity") else zlib.decompressobj(_GZIP)
        self._inflated = 0
        streams = response.framed or "stream" in self.headers.get("content-type", "")
        # The first bytes, held back until it is clear that they do not start a web page.
        self._start = None if streams or self.status >= 300 else b""

    def __iter__(self) -> Iterator[bytes]:
        cancellation = self._cancellation
        try:
            for chunk in self._response:
                if cancellation.error:
                    break
                yield from self._decode(chunk)
            yield from self._finish()
        except Exception as error:
            raise failure_of(error, self._origin, cancellation)  # noqa: B904 (it sets the cause)

    async def __aiter__(self) -> AsyncIterator[bytes]:
        cancellation = self._cancellation
        try:
            async for chunk in self._response:
                for piece in self._decode(chunk):
                    yield piece
        except Exception as error:
            raise failure_of(error, self._origin, cancellation)  # noqa: B904
        for piece in self._finish():
            yield piece

    def unwrapped(self) -> HttpResponse:
        """The client's own response, which is quicker to read, unless it needs decoding."""
        media_type = self.headers.get("content-type", "")
        plain = not self._inflater and (
            self.framed or "stream" in media_type or "json" in media_type
        )
        return self._response if plain else self

    def read(self) -> bytes:
        """All of it: an answer up to `max_response_bytes`, an error up to `max_error_bytes`."""
        data = bytearray()
        try:
            for chunk in self:
                self._append(data, chunk)
            self.complete = True
        except self._tolerated():
            pass
        return bytes(data)

    async def aread(self) -> bytes:
        if type(self._response) is BufferedResponse:
            return self.read()
        data = bytearray()
        try:
            async for chunk in self:
                self._append(data, chunk)
            self.complete = True
        except self._tolerated():
            pass
        return bytes(data)

    def close(self, reuse: bool = False) -> None:
        self._cancellation.on_cancel(None)  # before another call can take the connection
        self._response.close((reuse or self.complete) and not self._cancellation.error)

    async def aclose(self, reuse: bool = False) -> None:
        await self._response.aclose((reuse or self.complete) and not self._cancellation.error)

    def _tolerated(self) -> tuple[type[LlmError], ...]:
        """An error status says more than the failure to read its body does."""
        return (TransportError, CorruptFrameError) if self.status >= 300 else ()

    def _append(self, data: bytearray, chunk: bytes) -> None:
        limit = "max_response_bytes" if self.status < 300 else "max_error_bytes"
        if len(data) + len(chunk) > getattr(self._limits, limit):
            data.clear()  # the traceback would keep it alive
            raise self._limits.exceeded(limit, f"the body of an HTTP {self.status} response")
        data += chunk

    def _decode(self, chunk: bytes) -> Iterable[bytes]:
        if self._start == b"" and chunk.startswith(b"{") and not self._inflater:
            self._start = None
        pieces = self._inflate(chunk) if self._inflater else (chunk,)
        return pieces if self._start is None else self._unless_page(pieces)

    def _unless_page(self, pieces: Iterable[bytes]) -> Iterator[bytes]:
        for piece in pieces:
            if self._start is None:
                yield piece
                continue
            start = self._start = self._start + piece
            if len(start) >= _PAGE_START or start[:_PAGE_START].lstrip(_BLANK)[:1] not in b"<":
                yield from self._finish()

    def _finish(self) -> Iterable[bytes]:
        """Gives what was held back, unless it is a web page."""
        self._cancellation.check()
        start, self._start = self._start, None
        if not start:
            return ()
        if start[:_PAGE_START].lstrip(_BLANK).startswith(b"<"):
            summary = ErrorRules().from_http(200, {}, start[:_PAGE_START]).message
            raise CorruptFrameError(printable(f"{summary}, not a model's answer; check base_url"))
        return (start,)

    def _inflate(self, data: bytes) -> Iterator[bytes]:
        """In small steps, so that a limit is met long before memory runs out."""
        if self._encoding not in ("gzip", "x-gzip"):
            name = self.headers["content-encoding"]
            raise CorruptFrameError(
                f"the body has the content-encoding {name!r}; only gzip is read"
            )
        piece = b""
        while data or len(piece) == _INFLATE_STEP:
            if self._inflater is None or self._inflater.eof:
                self._inflater = zlib.decompressobj(_GZIP)
            member = self._inflater
            try:
                piece = member.decompress(data, _INFLATE_STEP)
            except zlib.error:
                raise CorruptFrameError("the body is not valid gzip") from None
            data = member.unused_data if member.eof else member.unconsumed_tail
            self._inflated += len(piece)
            if self._inflated > self._limits.max_response_bytes:
                raise self._limits.exceeded("max_response_bytes", "the response")
            if piece:
                yield piece
