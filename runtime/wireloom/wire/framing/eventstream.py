"""AWS event streams (application/vnd.amazon.eventstream).

A message is its total length, its headers' length, a CRC-32 of those two, the headers, the payload,
and a CRC-32 of all that. A damaged length hides where the next message starts, so damage is final.
"""

from __future__ import annotations

import struct
from collections.abc import Iterable, Iterator
from functools import lru_cache
from zlib import crc32

from ...model.errors import CorruptFrameError
from ...model.limits import DEFAULT_LIMITS, Limits
from .base import ByteFramer, Frame

_PRELUDE = struct.Struct(">III")
_CHECKSUM = struct.Struct(">I")
_PRELUDE_SIZE, _CHECKSUM_SIZE = _PRELUDE.size, _CHECKSUM.size
_LENGTHS_SIZE = _PRELUDE_SIZE - _CHECKSUM_SIZE
_OVERHEAD = _PRELUDE_SIZE + _CHECKSUM_SIZE
_BEFORE_CHECKSUM = slice(-_CHECKSUM_SIZE)
_MAX_HEADERS_BYTES = 128 * 1024  # the format's own limit

# A header's value has a size that its type fixes, or else starts with a 16-bit length.
_FIXED_SIZES = {0: 0, 1: 0, 2: 1, 3: 2, 4: 4, 5: 8, 8: 8, 9: 16}
_BYTES, _STRING = 6, 7

# For each message type, the header that names the frame.
_NAMED_BY = {"event": b":event-type", "exception": b":exception-type", "error": b":error-code"}


class EventStreamFramer(ByteFramer):
    """A message that is no event has its type as `channel`. An error's text becomes its data."""

    def __init__(self, limits: Limits = DEFAULT_LIMITS) -> None:
        super().__init__(limits)
        self._buffer = bytearray()

    def feed(self, chunk: bytes, /) -> Iterable[Frame]:
        size = len(chunk)
        # A live stream mostly sends one message to a chunk.
        if _OVERHEAD <= size <= self._harmless <= self._room and type(chunk) is bytes:
            if not self._buffer and (lengths := _lengths(chunk[:_PRELUDE_SIZE]))[0] == size:
                self._room -= size
                return (_frame(chunk, lengths[1]),)
        return self._read(chunk)

    def write(self, frame: Frame) -> bytes:
        kind, data = frame.channel or "event", frame.data
        fields = {b":message-type": kind.encode()}
        if kind in _NAMED_BY:
            fields[_NAMED_BY[kind]] = frame.name.encode()
        if kind == "error":
            fields[b":error-message"], data = data, b""
        else:
            fields[b":content-type"] = b"application/json"
        headers = b"".join(
            bytes([len(name), *name, _STRING]) + len(value).to_bytes(2) + value
            for name, value in fields.items()
        )
        lengths = struct.pack(">II", _OVERHEAD + len(headers) + len(data), len(headers))
        message = lengths + _CHECKSUM.pack(crc32(lengths)) + headers + data
        return message + _CHECKSUM.pack(crc32(message))

    def _read(self, chunk: bytes) -> Iterator[Frame]:
        buffer = self._buffer
        buffer += chunk if len(chunk) <= self._room else chunk[: max(self._room, 0)]
        self._room -= len(chunk)
        while len(buffer) >= _PRELUDE_SIZE:
            total, headers_end = _lengths(bytes(buffer[:_PRELUDE_SIZE]))
            if total > self._harmless:  # it is refused before the rest is awaited
                self._check_size(total - headers_end - _CHECKSUM_SIZE)
            if len(buffer) < total:
                break
            frame = _frame(bytes(buffer[:total]), headers_end)
            del buffer[:total]
            if total > self._harmless:
                self._checked(frame.data)
            yield frame
        self._check_room()


@lru_cache(maxsize=256)  # deltas have few different lengths
def _lengths(prelude: bytes) -> tuple[int, int]:
    """A message's length, and the end of its headers."""
    total, headers_size, checksum = _PRELUDE.unpack(prelude)
    if crc32(prelude[:_LENGTHS_SIZE]) != checksum:
        raise CorruptFrameError(
            "an event-stream message's lengths fail their checksum: "
            "the body is damaged, or is no event stream"
        )
    if total < _OVERHEAD + headers_size or headers_size > _MAX_HEADERS_BYTES:
        raise CorruptFrameError(
            f"an event-stream message cannot have {total} bytes with {headers_size} of headers"
        )
    return total, _PRELUDE_SIZE + headers_size


def _frame(message: bytes, headers_end: int) -> Frame:
    if (crc32(message[_BEFORE_CHECKSUM]),) != _CHECKSUM.unpack_from(message, -_CHECKSUM_SIZE):
        raise CorruptFrameError(
            f"an event-stream message of {len(message)} bytes fails its checksum"
        )
    name, channel, error_text = _meaning(message[_PRELUDE_SIZE:headers_end])
    return Frame(error_text or message[headers_end:-_CHECKSUM_SIZE], name, channel)


# Each kind of event has the same headers every time.
@lru_cache(maxsize=32)
def _meaning(headers: bytes) -> tuple[str, str, bytes]:
    """A frame's name and channel, and the text of an error, which stands in a header."""
    strings = dict(_string_headers(headers))
    kind = strings.get(b":message-type", b"event").decode(errors="replace")
    name = strings.get(_NAMED_BY.get(kind, b""), b"").decode(errors="replace")
    error_text = strings.get(b":error-message", b"") if kind == "error" else b""
    return name, "" if kind == "event" else kind, error_text


def _string_headers(headers: bytes) -> Iterator[tuple[bytes, bytes]]:
    position = 0

    def take(size: int) -> bytes:
        nonlocal position
        position += size
        if position > len(headers):
            raise CorruptFrameError("an event-stream header runs past the end of the headers")
        return headers[position - size : position]

    while position < len(headers):
        name, kind = take(take(1)[0]), take(1)[0]
        if kind in _FIXED_SIZES:
            take(_FIXED_SIZES[kind])
        elif kind in (_BYTES, _STRING):
            value = take(int.from_bytes(take(2)))
            if kind == _STRING:
                yield name, value
        else:
            raise CorruptFrameError(f"an event-stream header has the unknown type {kind}")
