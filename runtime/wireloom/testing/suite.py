"""Damages one stream in each way, and judges what the adapter makes of it."""

import json
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import Any

import msgspec

from ..model import events, jsontext
from ..model.errors import CorruptFrameError
from ..model.parts import InvalidToolCall, ToolCall
from ..wire.contract import Known, Unknown
from ..wire.framing.base import Frame
from .comparing import ended_calls, first_difference, gist_of, invocation, part_events, shown
from .laws import Law, Violation, grammar_violations
from .places import cuts_inside, damage_places, without_runs
from .readings import Reading
from .wires import Wire

_MAX_CHUNKS = 50_000
# The places times the frames, which is what the time grows with.
_MAX_WORK = 40_000


class Suite:
    def __init__(self, wire: Wire, stream: bytes | Sequence[Any], max_places: int | None) -> None:
        self._wire = wire
        self._body = stream if isinstance(stream, bytes) else b""
        self._as_given = self._read_chunks([stream]) if isinstance(stream, bytes) else None
        self._whole = self._read(self._as_given.frames if self._as_given else stream)
        self._frames = self._whole.frames
        self._max_places = max_places
        affordable = max(_MAX_WORK // (len(self._frames) + 1), 2)
        self._is_long = max_places is not None and affordable < max_places
        self._places = damage_places(self._whole, affordable if self._is_long else max_places)
        # Several laws ask for the same cuts. Only the last few are kept, since each may be long.
        self._cut_after = lru_cache(maxsize=8)(self._read_first)
        self._calls = ended_calls(self._whole)

    def violations(self) -> Iterator[Violation]:
        yield from grammar_violations(self._whole)
        if self._whole.crash:
            return
        if self._as_given:
            yield from self._in_bytes(self._as_given)
        for count in self._places:
            yield from self._broken_after(count)
            if count < len(self._frames):
                yield from self._injected_after(count)
                yield from self._misshapen(count)

    def shortened_violations(self) -> Iterator[Violation]:
        """A long stream gets few places, so a copy without its long runs of text gets the rest."""
        kept = without_runs(self._whole) if self._is_long else []
        if 0 < len(kept) < len(self._frames) // 2:
            frames = [self._frames[number - 1] for number in kept]
            for found in Suite(self._wire, frames, self._max_places).violations():
                frame = [0, *kept][min(found.frame, len(kept))]
                yield Violation(found.law, frame, found.detail)

    def _read_first(self, count: int) -> tuple[Reading, list[object]]:
        """The reading of the stream when it ends after `count` frames, and its gist."""
        reading = self._read(self._frames[:count])
        return reading, gist_of(reading)

    def _read(self, frames: Iterable[Any]) -> Reading:
        return Reading().run(self._wire.new_adapter(), frames)

    def _read_chunks(self, chunks: Iterable[bytes], reading: Reading | None = None) -> Reading:
        assert self._wire.new_framer
        return (reading or Reading()).run(self._wire.new_adapter(), chunks, self._wire.new_framer())

    def _in_bytes(self, as_given: Reading) -> Iterator[Violation]:
        body = self._body
        finest = len(body) // _MAX_CHUNKS + 1
        # How many frames had been read when each of the finest chunks was asked for.
        counts: list[int] = []

        def chunks(size: int, reading: Reading) -> Iterator[bytes]:
            for start in range(0, len(body), size):
                if size == finest:
                    counts.append(len(reading.frames))
                yield body[start : start + size]

        for size in (finest, finest * 7, finest * 64):
            reading = Reading()
            self._read_chunks(chunks(size, reading), reading)
            yield from _under(f"in chunks of {size} bytes", reading)
            if difference := first_difference(reading.items, as_given.items):
                pairs = enumerate(zip_longest(reading.frames, as_given.frames), 1)
                frame = next((n for n, (a, b) in pairs if a != b), len(reading.frames))
                yield Violation(Law.RECHUNKING, frame, f"in chunks of {size} bytes, {difference}")
        for count in self._places:
            start, end = (bisect_left(counts, n) * finest for n in (count, count + 1))
            for size in cuts_inside(start, min(end, len(body))):
                yield from self._cut_inside(size, count + 1)

    def _cut_inside(self, size: int, frame: int) -> Iterator[Violation]:
        """The frame that EOF cuts counts whole or not at all."""
        damage = f"cut after {size} bytes"
        reading = self._read_chunks([self._body[:size]])
        yield from _under(damage, reading)
        seen, count = gist_of(reading), len(reading.frames)
        if first_difference(seen, self._cut_after(count)[1]):
            if difference := first_difference(seen, self._cut_after(max(count - 1, 0))[1]):
                yield Violation(Law.CUT_INSIDE, frame, f"{damage}, {difference}")

    def _broken_after(self, count: int) -> Iterator[Violation]:
        cut, broken = self._cut_after(count)[0], self._read(_then_reset(self._frames[:count]))
        yield from _under("cut here", cut)
        yield from _under("with a transport error here", broken)
        if (terminal := cut.terminal) and cut.steps[-1].duty == "finish":
            if not self._was_signalled(cut, terminal):
                detail = "cut here, the stream passes for complete, though no stop reason had come"
                yield Violation(Law.CUT, count, detail)
        for damage, reading in (("cut", cut), ("with a transport error", broken)):
            for id, call in () if reading.terminal else ended_calls(reading).items():
                whole = self._calls.get(id)
                differs = isinstance(whole, ToolCall) and invocation(call) != invocation(whole)
                if differs or (isinstance(call, ToolCall) and _had_no_arguments(whole)):
                    detail = f"{damage} here, a half-delivered call ends: {shown(call)}"
                    yield Violation(Law.WHOLE_CALLS, count, detail)
        if not cut.terminal and (lost := ended_calls(cut).keys() - ended_calls(broken).keys()):
            detail = f"the whole call {min(map(repr, lost))} is not flushed before the error"
            yield Violation(Law.TRANSPORT_ERROR, count, detail)

    def _was_signalled(self, cut: Reading, terminal: events.FinalResponse[Any]) -> bool:
        """Its reason stands in a frame, or nothing but trailers was left to come."""
        if not cut.frames:
            return False
        reason = terminal.native_finish_reason
        if reason and any(_holds(_json_of(frame), reason) for frame in reversed(cut.frames)):
            return True
        end = self._whole.terminal
        if end and (end.finish_reason, end.native_finish_reason) != (
            terminal.finish_reason,
            reason,
        ):
            return False
        return part_events(cut) == part_events(self._whole)

    def _injected_after(self, count: int) -> Iterator[Violation]:
        for law, frames, sign in (
            (Law.UNKNOWN_FRAME, self._wire.unknown_frames, events.UnknownEvent),
            (Law.CORRUPT_FRAME, self._wire.corrupt_frames, CorruptFrameError),
        ):
            for frame in frames:
                reading = self._read([*self._frames[:count], frame, *self._frames[count:]])
                got, wanted = (
                    [item for item in each.items if not isinstance(item, sign)]
                    for each in (reading, self._whole)
                )
                if error := reading.crash:
                    fault = f"{type(error).__name__}: {error}"
                elif difference := first_difference(got, wanted):
                    fault = difference
                elif len(reading.items) != len(self._whole.items) + 1:
                    fault = f"no {sign.__name__} reports it"
                else:
                    continue
                yield Violation(law, count, f"with {shown(frame)} injected after it, {fault}")

    def _misshapen(self, index: int) -> Iterator[Violation]:
        """A known event of the wrong shape is never unknown."""
        frame, classify = self._frames[index], self._wire.new_adapter().classify
        if not isinstance(value := _json_of(frame), Mapping):
            return
        wrong: Any = {key: 7 if isinstance(v, dict | list) else v for key, v in value.items()}
        if isinstance(frame, Frame):
            wrong = msgspec.structs.replace(frame, data=json.dumps(wrong).encode())
        damage = "with numbers in place of its objects and lists"
        try:
            if isinstance(classify(frame), Known) and isinstance(classify(wrong), Unknown):
                yield Violation(Law.CORRUPT_FRAME, index + 1, f"{damage}, it passes for unknown")
        except Exception as error:
            yield Violation(Law.NO_CRASH, index + 1, f"{damage}, {type(error).__name__}: {error}")


def _had_no_arguments(call: object) -> bool:
    """Whether the token limit or a filter stopped this call before its arguments."""
    return isinstance(call, InvalidToolCall) and call.raw_arguments.strip() in ("", "null")


def _then_reset(frames: Sequence[Any]) -> Iterator[Any]:
    yield from frames
    raise ConnectionResetError("reset by the conformance suite")


def _under(damage: str, reading: Reading) -> Iterator[Violation]:
    for violation in grammar_violations(reading):
        yield Violation(violation.law, violation.frame, f"{damage}, {violation.detail}")


def _json_of(frame: object) -> object:
    try:
        return jsontext.loads(frame.data) if isinstance(frame, Frame) else frame
    except ValueError:
        return None


def _holds(value: object, text: str) -> bool:
    if isinstance(value, Mapping):
        value = list(value.values())
    return any(_holds(v, text) for v in value) if isinstance(value, list) else value == text
