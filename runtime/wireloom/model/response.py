"""A model's answer."""

from __future__ import annotations

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, TypeVar, cast

import msgspec

from .cost import listed_cost, reported_cost
from .errors import OutputError, printable
from .messages import Message
from .origin import Origin
from .parts import Citation, File, InvalidToolCall, NativeCall, Reasoning, Refusal, ToolCall
from .serializable import Serializable

PartT = TypeVar("PartT")
OutputT = TypeVar("OutputT")


class FinishReason(StrEnum):
    STOP = "stop"
    LENGTH = "length"
    TOOL_CALLS = "tool_calls"
    CONTENT_FILTER = "content_filter"
    OTHER = "other"


class Usage(msgspec.Struct, Serializable, frozen=True):
    """Cached tokens count as input, and reasoning tokens as output. `None` means not reported."""

    input_tokens: int | None = None
    output_tokens: int | None = None
    cache_read_tokens: int | None = None
    cache_write_tokens: int | None = None
    reasoning_tokens: int | None = None

    @property
    def total_tokens(self) -> int | None:
        """Input and output together."""
        return _total(self.input_tokens, self.output_tokens)

    def __add__(self, other: Usage) -> Usage:
        """A count stays `None` only if neither side has it."""
        if not isinstance(other, Usage):
            return NotImplemented
        return Usage(*map(_total, msgspec.structs.astuple(self), msgspec.structs.astuple(other)))

    def __radd__(self, other: int) -> Usage:
        """For `sum`, which starts from 0."""
        return self if other == 0 else NotImplemented


def _total(first: int | None, second: int | None) -> int | None:
    return None if first is None and second is None else (first or 0) + (second or 0)


class ChatResponse(msgspec.Struct, Serializable, frozen=True, tag="response"):
    """`finish_reason` is `None` only in the `partial` of an error."""

    message: Message
    finish_reason: FinishReason | None = None
    native_finish_reason: str | None = None
    usage: Usage = Usage()
    id: str | None = None
    model: str | None = None
    # What else the provider reported, under the names that its spec gives.
    fields: dict[str, Any] = {}
    # The provider has interrupted a long turn. Add `message` to the history, and call again.
    paused: bool = False
    origin: Origin = Origin()

    @property
    def headers(self) -> Mapping[str, str]:
        """The HTTP response's headers, with lower-case names."""
        return self.origin.headers

    @property
    def request_id(self) -> str | None:
        """The id to give the provider's support."""
        return self.origin.request_id

    # The settings that were left out of the request, under `connect(unsupported="drop")`.
    dropped: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return self.message.text

    @property
    def reasoning(self) -> str:
        return "".join(part.text for part in self._parts(Reasoning))

    @property
    def refusal(self) -> str:
        return "".join(part.text for part in self._parts(Refusal))

    @property
    def tool_calls(self) -> list[ToolCall]:
        return self._parts(ToolCall)

    @property
    def invalid_tool_calls(self) -> list[InvalidToolCall]:
        return self._parts(InvalidToolCall)

    @property
    def native_calls(self) -> list[NativeCall]:
        return self._parts(NativeCall)

    @property
    def citations(self) -> list[Citation]:
        return self._parts(Citation)

    @property
    def files(self) -> list[File]:
        return self._parts(File)

    def cost(self, *, price_list: str | None = None, model: str | None = None) -> float | None:
        """US dollars, as the provider reports or else by genai-prices. `None` if it is unknown.

        `price_list` and `model` are names in genai-prices, to use in place of those called.
        """
        if (reported := reported_cost(self.fields)) is not None:
            return reported
        if self.finish_reason is None:  # the counts of a broken answer are not final
            return None
        counts = msgspec.structs.asdict(self.usage)
        counts["output_reasoning_tokens"] = counts.pop("reasoning_tokens")
        return listed_cost(counts, self.fields, self.origin, self.model, price_list, model)

    def parse(self, output_type: type[OutputT]) -> OutputT:
        """The answer as a validated `output_type`, or `OutputError`."""
        from .json_types import json_type_of  # slow to import

        problem = self._why_unfinished()
        if problem is None:
            json_type = json_type_of(output_type)
            try:
                return cast(OutputT, json_type.decode_output(self.text))
            except ValueError as invalid:
                name = getattr(output_type, "__name__", output_type)
                problem = f"the answer does not fit {name}: {invalid}"
                if "output_schema" in self.dropped:
                    problem += "; the schema was dropped, since this model cannot take it"
        error = OutputError(printable(problem))
        error.partial = self
        raise error

    def _why_unfinished(self) -> str | None:
        if self.refusal:
            return f"the model refused: {self.refusal}"
        match self.finish_reason:
            case None:
                return "the answer broke off before its end"
            case FinishReason.LENGTH:
                return "the answer was cut at the token limit; raise max_tokens"
            case FinishReason.CONTENT_FILTER:
                return "a content filter stopped the answer"
        if self.paused:
            return "the provider paused the turn; add it to the history and call again"
        if self.tool_calls or self.native_calls:
            return "the model called a tool and has not answered yet"
        return None if self.text.strip() else "the answer is empty"

    def _parts(self, kind: type[PartT]) -> list[PartT]:
        return [part for part in self.message.parts if isinstance(part, kind)]
