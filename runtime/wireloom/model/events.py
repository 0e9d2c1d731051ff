"""The canonical events. Every part starts, may grow by deltas, and ends."""

import re
from typing import Any, Generic, Literal, TypeVar

import msgspec

from .errors import LlmError
from .ids import StreamPartId
from .origin import Origin
from .parts import Citation, File, InvalidToolCall, Native, NativeCall, Opaque, ToolCall
from .response import FinishReason, Usage
from .serializable import Serializable

RecordT = TypeVar("RecordT", covariant=True)


def _snake_case(name: str) -> str:
    return re.sub("(?<=[a-z])(?=[A-Z])", "_", name).lower()


class _Event(msgspec.Struct, Serializable, frozen=True, tag=_snake_case):
    """In JSON, an event's "type" is the name of its class in snake case."""


class PartEvent(_Event, frozen=True, gc=False):
    id: StreamPartId


class TextStart(PartEvent, frozen=True):
    pass


class TextDelta(PartEvent, frozen=True):
    text: str


class TextEnd(PartEvent, frozen=True):
    opaque: Opaque | None = None


class ReasoningStart(PartEvent, frozen=True):
    pass


class ReasoningDelta(PartEvent, frozen=True):
    text: str


class ReasoningEnd(PartEvent, frozen=True):
    opaque: Opaque | None = None


class RefusalStart(PartEvent, frozen=True):
    pass


class RefusalDelta(PartEvent, frozen=True):
    text: str


class RefusalEnd(PartEvent, frozen=True):
    opaque: Opaque | None = None


class ToolCallStart(PartEvent, frozen=True):
    """In a stream that breaks, a half-delivered call starts and never ends.

    `opaque` is what is known of the call's opaque data so far.
    """

    name: str
    opaque: Opaque | None = None


class ToolCallDelta(PartEvent, frozen=True):
    """A piece of the arguments' JSON text, for display. Run only what `ToolCallEnd` holds."""

    text: str


class ToolCallEnd(PartEvent, frozen=True):
    call: ToolCall | InvalidToolCall


class PartStart(PartEvent, frozen=True):
    """Holds the place of a part. For a native one, `name` is its tool's name, or else its kind."""

    kind: Literal["citation", "file", "native"]
    name: str | None = None


class NativeDelta(PartEvent, frozen=True):
    """A piece of a native part's input, for display: a search query, code, or a patch."""

    text: str


class PartEnd(PartEvent, frozen=True):
    part: Citation | File | Native | NativeCall


class Progress(_Event, frozen=True):
    """What is known of a turn that will get no `FinalResponse`."""

    usage: Usage = Usage()
    response_id: str | None = None
    model: str | None = None


class FinalResponse(_Event, Generic[RecordT], frozen=True):
    """The last event of a whole answer. `record` is the provider's event that gave the reason."""

    finish_reason: FinishReason
    native_finish_reason: str | None = None
    usage: Usage = Usage()
    response_id: str | None = None
    model: str | None = None
    record: RecordT | None = None
    fields: dict[str, Any] = {}
    paused: bool = False
    # It becomes the `opaque` of the message.
    opaque: Opaque | None = None
    origin: Origin = Origin()

    def to_dict(self) -> dict[str, Any]:
        """Without `record`, whose type is the provider's own."""
        return Serializable.to_dict(msgspec.structs.replace(self, record=None))


class PartialOutput(_Event, frozen=True):
    """The answer's JSON so far, from `with_partials`. It is unfinished, and not validated."""

    value: Any


class PartialArguments(PartEvent, frozen=True):
    """A call's arguments so far, from `with_partials`. They are for display, and never to be run."""

    name: str
    value: dict[str, Any]


class UnknownEvent(_Event, frozen=True):
    """Something that the spec does not model, as JSON text. It is never part of the response."""

    kind: str
    data: bytes


# Every event but the terminal.
InterimEvent = (
    TextStart
    | TextDelta
    | TextEnd
    | ReasoningStart
    | ReasoningDelta
    | ReasoningEnd
    | RefusalStart
    | RefusalDelta
    | RefusalEnd
    | ToolCallStart
    | ToolCallDelta
    | ToolCallEnd
    | PartStart
    | NativeDelta
    | PartEnd
    | Progress
    | UnknownEvent
)
StreamEvent = InterimEvent | FinalResponse[object]
PartialEvent = PartialOutput | PartialArguments
StreamItem = StreamEvent | LlmError
