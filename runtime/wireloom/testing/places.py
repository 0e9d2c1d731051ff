"""Chooses where the conformance suite damages a stream."""

from collections.abc import Sequence

from ..model import events
from .readings import Reading


def damage_places(whole: Reading, most: int | None) -> list[int]:
    """After how many frames to do damage."""
    every = range(len(whole.frames) + 1)
    if most is None or len(every) <= most + 1:
        return list(every)
    kinds = {step.frames: list(map(type, step.items)) for step in reversed(whole.steps)}
    changes = [n for n in every if kinds.get(n) != kinds.get(n + 1)]
    chosen = {0, every[-1], *_spread(changes, most // 2)}
    return sorted({*chosen, *_spread(every, most - len(chosen))})


def without_runs(whole: Reading) -> list[int]:
    """The numbers of the frames, less those in the middle of a run of plain text deltas."""
    plain = {
        step.frames: type(step.items[0])
        for step in whole.steps
        if len(step.items) == 1
        and isinstance(step.items[0], events.TextDelta | events.ReasoningDelta)
    }
    return [
        number
        for number in range(1, len(whole.frames) + 1)
        if number not in plain
        or any(plain.get(number + n) is not plain[number] for n in (-2, -1, 1, 2))
    ]


def _spread(values: Sequence[int], count: int) -> list[int]:
    return [values[n * len(values) // count] for n in range(count)] if values else []


def cuts_inside(start: int, end: int) -> list[int]:
    """Near the end, a cut takes off the terminator, then a closing bracket and a quote."""
    sizes = {start + 1, (start + end) // 2, *range(end - 5, end)}
    return sorted(size for size in sizes if start < size < end)
