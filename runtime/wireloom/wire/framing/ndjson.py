"""One JSON value per line."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from .base import Frame
from .lines import BLANK, CR, LF, LineFramer

_ALL_BUT_LAST = slice(-1)


class NdjsonFramer(LineFramer):
    def feed(self, chunk: bytes, /) -> Iterable[Frame]:
        size = len(chunk)
        self._room = room = self._room - size
        # A live stream mostly sends one line to a chunk.
        if self._idle and room >= 0 and chunk > BLANK and CR not in chunk:
            line = chunk[_ALL_BUT_LAST]
            if LF not in line and LF in chunk:
                return (Frame(line if size <= self._harmless else self._checked(line)),)
        return self._read(chunk)

    def finish(self) -> Iterable[Frame]:
        return self._read(b"\n")

    def write(self, frame: Frame) -> bytes:
        return frame.data + b"\n"

    def _read(self, chunk: bytes) -> Iterator[Frame]:
        self._check_room()
        for line in self._lines(chunk):
            if line and not line.isspace():
                yield Frame(line if len(line) <= self._harmless else self._checked(line))
        self._check_size(held := len(self._tail))
        self._idle = not (held or self._after_cr or self._first_line)
