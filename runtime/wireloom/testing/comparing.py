"""Compares two readings of a stream."""

from collections.abc import Iterable
from itertools import zip_longest
from typing import Any

import msgspec

from ..model import events
from ..model.errors import CorruptFrameError, LlmError, TruncatedError
from ..model.parts import ToolCall
from .readings import Reading


def ended_calls(reading: Reading) -> dict[object, Any]:
    return {item.id: item.call for item in reading.items if isinstance(item, events.ToolCallEnd)}


def invocation(call: Any) -> object:
    return (call.name, call.arguments) if isinstance(call, ToolCall) else None


def part_events(reading: Reading) -> list[events.PartEvent]:
    return [item for item in reading.items if isinstance(item, events.PartEvent)]


def gist_of(reading: Reading) -> list[object]:
    """What a cut inside a frame must not change. An error's wording and class may be cut too."""
    gist: list[object] = []
    for item in reading.items:
        if isinstance(item, events.PartEvent):
            gist.append(item)
        elif isinstance(item, events.FinalResponse):
            gist.append(msgspec.structs.replace(item, record=None))
        elif isinstance(item, LlmError) and not isinstance(item, TruncatedError):
            gist.append("a corrupt frame" if isinstance(item, CorruptFrameError) else "an error")
        elif not isinstance(item, (events.UnknownEvent, TruncatedError)):
            gist.append(item)
    return gist


def first_difference(got: Iterable[object], wanted: Iterable[object]) -> str:
    for one, other in zip_longest(got, wanted):
        # Errors, and records of a hand-written class, are equal only to themselves.
        if one != other and _likeness(one) != _likeness(other):
            return f"it gives {shown(one)} in place of {shown(other)}"
    return ""


def _likeness(item: object) -> object:
    if isinstance(item, events.FinalResponse):
        return msgspec.structs.replace(item, record=None)
    return (type(item), str(item)) if isinstance(item, LlmError) else item


def shown(value: object) -> str:
    text = "nothing" if value is None else value if isinstance(value, str) else repr(value)
    return text if len(text) <= 200 else f"{text[:200]}..."
