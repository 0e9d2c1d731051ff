"""Finds what is new when a wire sends "all of the text so far"."""

from __future__ import annotations

from collections.abc import Hashable
from io import SEEK_END, StringIO
from typing import Any

import msgspec


class Transcript(msgspec.Struct):
    """The text that was delivered under one key. It outlives the part that showed it.

    Each comparison costs no more than the length of the text that is compared with it.
    """

    key: Hashable
    # Deltas are appended here, and move to `_text` only when there is something to compare.
    pieces: list[str] = []
    # Its part made way for one of another kind, and the wire did not close it.
    interrupted: bool = False
    _text: StringIO | None = None
    _section_starts: dict[Any, int] = msgspec.field(default_factory={0: 0}.copy)
    _confirmed: int = 0
    _diverged: bool = False
    # The last section that came as deltas: where it starts, and its text.
    _streamed: tuple[int, str] = (0, "")

    def text(self) -> str:
        return self._buffer().getvalue()

    def missing(self, so_far: str, section: Hashable) -> str:
        """The end of `so_far` that was not delivered. A new section follows the last one."""
        if section not in self._section_starts:
            # Servers that number one piece differently in each event must not have it doubled.
            repeated = self.repeats_deltas(so_far)
            self._section_starts[section] = self._streamed[0] if repeated else self._confirmed
        start = self._section_starts[section]
        delivered = self._read(start, len(so_far))
        # Deltas cannot be taken back, so after a contradiction they alone count.
        self._diverged = self._diverged or not so_far.startswith(delivered)
        if self._diverged:
            return ""
        if start + len(delivered) > self._confirmed:
            self._streamed = (start, so_far)
        self._confirmed = max(self._confirmed, start + len(so_far))
        return so_far[len(delivered) :]

    def repeats_deltas(self, so_far: str) -> bool:
        """Whether `so_far` is the last streamed section again, with no deltas since."""
        return so_far == self._streamed[1] and not self.unconfirmed(1)

    def agrees_with(self, so_far: str, section: Hashable) -> bool:
        start = self._section_starts.get(section, self._confirmed)
        return so_far.startswith(self._read(start, len(so_far)))

    def unconfirmed(self, size: int) -> str:
        """The start of the deltas that no `so_far` has covered yet."""
        return self._read(self._confirmed, size)

    def is_confirmed(self) -> bool:
        """Whether a `so_far` has covered all of the text."""
        return self._confirmed > 0 and not self.unconfirmed(1)

    def start_over(self) -> None:
        """Another item shares this key, and its sections start at the unconfirmed text."""
        self._section_starts = {0: self._confirmed}

    def _read(self, start: int, size: int) -> str:
        buffer = self._buffer()
        buffer.seek(start)
        return buffer.read(size)

    def _buffer(self) -> StringIO:
        buffer = self._text = self._text or StringIO(newline="")
        if self.pieces:
            buffer.seek(0, SEEK_END)
            buffer.write("".join(self.pieces))
            self.pieces.clear()
        return buffer


class Transcripts(msgspec.Struct):
    """All the transcripts of one kind of part in one turn."""

    all: list[Transcript] = []
    by_id: dict[str, Transcript] = {}
    _turn: Transcript | None = None

    def for_new_part(self, key: Hashable, id: str | None, fresh: bool = False) -> Transcript:
        """A part that reopens with the same key and id continues its transcript."""
        transcript = self.by_id.get(id or "")
        if fresh or transcript is None or transcript.key != key:
            self.all.append(transcript := Transcript(key))
            if id:
                self.by_id[id] = transcript
        return transcript

    def find(
        self, so_far: str, section: Hashable, key: Hashable, id: str | None
    ) -> Transcript | None:
        """The transcript that `so_far` repeats, though no part is open under `key`."""
        named = self.by_id.get(id or "")
        if named is not None and (named.unconfirmed(1) or named.agrees_with(so_far, section)):
            return named
        if not self.all:
            return None
        last = self.all[-1]
        # Each frame of a cumulative wire repeats both the reasoning and the answer.
        resumes = last.interrupted and key is None and not id and last.is_confirmed()
        if resumes and last.agrees_with(so_far, section):
            return last
        rest = last.unconfirmed(len(so_far))
        # One event may give a part's number, and the next only its id or nothing.
        same_part = type(last.key) is not type(key) and last.agrees_with(so_far, section)
        if rest and so_far.startswith(rest):
            last.start_over()
        elif not (last.repeats_deltas(so_far) or (same_part and last.is_confirmed())):
            return None
        if id:
            self.by_id[id] = last
        return last

    def missing_from_turn(self, text: str) -> str:
        """`text` is the next entry of a closing list, whose numbers and ids may all be new."""
        self._turn = self._turn or Transcript(None, [each.text() for each in self.all])
        missing = self._turn.missing(text, object())
        self._turn.pieces.append(missing)
        return missing
