"""Server-sent events, and what servers put in their place: odd fields, plain JSON, a JSON array."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from ...model.limits import DEFAULT_LIMITS, Limits
from .base import UNFRAMED, Frame
from .json_array import PADDING, JsonArrayFramer
from .lines import BLANK, CR, LF, LineFramer

_ODD_FIELD = rb"[a-z_]{1,32}"
_SKIPPED_FIELDS = frozenset({b"id", b"retry"})
# What may stand before the data line of a plain frame: its name, comments, and an id.
_HEAD = rb"(?:(?:event: ?([^\r\n]*)|(?:id|):[^\r\n]*)\r?\n)*"
_ROOM_FOR_A_HEAD = slice(200)
_CLOSINGS = {b"\n\n": b"\n\n", b"\r\n": b"\r\n\r\n"}
# A plain frame's name, the bytes before and after its data, and where that data stands.
_Envelope = tuple[str, tuple[bytes, bytes], slice]
_FITS_NOTHING: _Envelope = ("", (b"", b""), slice(0))


class SseFramer(LineFramer):
    keeps_blank_data = False
    _has_begun = False

    def __init__(self, limits: Limits = DEFAULT_LIMITS) -> None:
        super().__init__(limits)
        self._open_name = ""
        self._data: bytes | bytearray | None = None
        self._unframed = bytearray()
        # A body that starts with a bracket is handed over to this.
        self._array: JsonArrayFramer | None = None
        self._name, self._around, self._inside = _FITS_NOTHING
        self._idle = True

    def feed(self, chunk: bytes, /) -> Iterable[Frame]:
        size = len(chunk)
        self._room = room = self._room - size
        # A live stream mostly sends one frame to a chunk, written like the frame before it.
        if self._idle and room >= 0:
            data = chunk[self._inside]
            if data.join(self._around) != chunk:
                data = self._data_in_new_envelope(chunk)
            if data > BLANK and LF not in data and CR not in data:
                if size > self._harmless:
                    self._checked(data)
                return (Frame(data, self._name),)
        return self._read(chunk)

    def finish(self) -> Iterator[Frame]:
        if not self._array:
            yield from self._read(b"\n\n")
            yield from self._take_unframed()

    def write(self, frame: Frame) -> bytes:
        if frame.channel == UNFRAMED:
            return frame.data + b"\n"
        data = frame.data
        start = f"event: {frame.name}\n".encode() if frame.name else b""
        field = f"{frame.channel}: ".encode() if frame.channel else b"data: "
        if not data:
            return (start or b"\n") + b"\n"
        if LF in data or CR in data:
            data = (b"\n" + field).join(data.splitlines())
        return b"".join((start, field, data, b"\n\n"))

    def _data_in_new_envelope(self, chunk: bytes) -> bytes:
        """What stands inside `chunk` if it starts and ends like a plain frame, or nothing."""
        head, found, rest = chunk[_ROOM_FOR_A_HEAD].partition(b"data:")
        if not found or type(chunk) is not bytes:
            return b""
        self._name, self._around, self._inside = _envelope(head, rest[:1] == b" ", chunk[-2:])
        data = chunk[self._inside]
        if data.join(self._around) != chunk:
            return b""
        self._has_begun, self._first_line = True, False
        return data

    def _read(self, chunk: bytes) -> Iterator[Frame]:
        if self._room < 0:
            self._check_room()
        if not self._has_begun and (start := chunk.lstrip(PADDING)):
            self._has_begun = True
            self._array = JsonArrayFramer(self._limits) if start.startswith(b"[") else None
        if self._array:
            self._idle = False
            yield from self._array.feed(chunk)
            return
        # The open frame is kept in locals, because this loop runs for every line.
        data, name = self._data, self._open_name
        event_line, event_name = b"", ""
        harmless, unframed = self._harmless, self._unframed
        for line in self._lines(chunk):
            if not line:
                if type(data) is bytes and data > BLANK and len(data) <= harmless:
                    yield Frame(data, name)
                elif data is not None and ((data and not data.isspace()) or self.keeps_blank_data):
                    yield Frame(data := self._checked(bytes(data)), name)
                data, name = None, ""
                continue
            if data is None and not unframed:
                if line == event_line:
                    name = event_name
                    continue
                if (data := line.removeprefix(b"data: ")) != line:
                    continue
                data = None
            field, _, value = line.partition(b":")
            if field == b"data" or field == b"event":
                if unframed:
                    yield from self._take_unframed()
                if field == b"event":
                    event_line = line
                    name = event_name = value.removeprefix(b" ").decode("utf-8", "replace")
                elif data is None:
                    data = value.removeprefix(b" ")
                else:
                    data = data if isinstance(data, bytearray) else bytearray(data)
                    data += b"\n" + value.removeprefix(b" ")
            elif not field or (field in _SKIPPED_FIELDS and not unframed):
                continue  # a comment, or a field for reconnecting
            elif unframed or field.lstrip()[:1] in (b"{", b"["):
                unframed += line + b"\n"
            elif field != line and re.fullmatch(_ODD_FIELD, field):
                yield Frame(self._checked(value.removeprefix(b" ")), channel=field.decode())
            del value  # it may be large
        self._data, self._open_name = data, name
        if holds_data := self._tail or unframed or data is not None:
            held = len(data or b"") + len(unframed) + len(self._tail)
            self._check_size(held - len(b"data: "))
        self._idle = self._has_begun and not (
            holds_data or name or self._after_cr or self._first_line
        )

    def _take_unframed(self) -> Iterator[Frame]:
        if self._unframed:
            data = bytes(self._unframed)
            self._unframed.clear()
            yield Frame(self._checked(data), channel=UNFRAMED)


@lru_cache(maxsize=128)  # a wire has few event names
def _envelope(head: bytes, has_space: bool, ending: bytes) -> _Envelope:
    if ending not in _CLOSINGS or not (found := re.fullmatch(_HEAD, head)):
        return _FITS_NOTHING
    opening, closing = head + b"data:" + b" " * has_space, _CLOSINGS[ending]
    name = (found[1] or b"").decode("utf-8", "replace")
    return name, (opening, closing), slice(len(opening), -len(closing))
