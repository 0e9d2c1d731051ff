"""Lines of bytes. Only CR and LF end one: U+2028 and its kin are legal inside JSON strings."""

from __future__ import annotations

from codecs import BOM_UTF8
from collections.abc import Iterable
from itertools import chain

from ...model.limits import DEFAULT_LIMITS, Limits
from .base import ByteFramer

CR, LF = b"\r\n"
# Bytes that sort after this start with no white space. Comparing is quicker than `strip`.
BLANK = b"!"


class LineFramer(ByteFramer):
    def __init__(self, limits: Limits = DEFAULT_LIMITS) -> None:
        super().__init__(limits)
        # The line that has not ended yet.
        self._tail = bytearray()
        self._after_cr = False
        self._first_line = True
        # True between frames, when a chunk that is exactly one frame can skip the line logic.
        self._idle = False

    def _lines(self, chunk: bytes) -> Iterable[bytes]:
        """The lines that `chunk` completes."""
        if type(chunk) is not bytes:
            chunk = bytes(chunk)
        if self._after_cr and chunk:
            chunk, self._after_cr = chunk.removeprefix(b"\n"), False
        if CR in chunk:
            lines = chunk.splitlines()
            self._after_cr = chunk[-1] == CR
            rest = b"" if chunk[-1] in (CR, LF) else lines.pop()
        elif LF in chunk:
            lines = chunk.split(b"\n")
            rest = lines.pop()
        else:
            self._tail += chunk
            return ()
        if self._tail:
            self._tail += lines[0]
            lines[0] = bytes(self._tail)
        if self._first_line:
            lines[0], self._first_line = lines[0].removeprefix(BOM_UTF8), False
        self._tail = bytearray(rest)
        # The first may be large. In a list of its own, it is freed as soon as it has been read.
        return chain(iter([lines.pop(0)]), lines)
