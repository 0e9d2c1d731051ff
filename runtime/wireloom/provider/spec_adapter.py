"""The base of every generated `WireAdapter`: how a turn stops, ends and fails."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any, ClassVar, Generic, TypeVar

from ..model.events import FinalResponse, Progress
from ..model.jsontext import mend
from ..model.limits import Limits
from ..model.response import FinishReason, Usage
from ..wire.assembly.assembler import Assembler
from ..wire.assembly.inline_calls import InlineCallAssembler, InlineCalls
from ..wire.assembly.kept import Kept
from ..wire.assembly.lifecycle import Keep
from ..wire.classify import classify_body, classify_typed_event, read_text
from ..wire.contract import AdapterOutput, WireAdapter, WireEvent
from ..wire.records import Record, latest
from ..wire.shapes import Shape
from .error_rules import ErrorRules

FrameT = TypeVar("FrameT")

# Of several stop reasons the highest counts, so a gateway's closing "stop" cannot hide a cut.
_NORMAL, _UNLISTED, _CUT_SHORT = range(3)
_RANK = {
    FinishReason.STOP: _NORMAL,
    FinishReason.TOOL_CALLS: _NORMAL,
    FinishReason.OTHER: _UNLISTED,
    FinishReason.LENGTH: _CUT_SHORT,
    FinishReason.CONTENT_FILTER: _CUT_SHORT,
}
_FINISH_REASONS = {reason.value: reason for reason in FinishReason}
_FINISH_REASONS |= {"pause": FinishReason.OTHER, "unknown": FinishReason.STOP}


class SpecAdapter(WireAdapter[FrameT, Record, Record]):
    """A subclass supplies `shape`, `finish_reasons`, `classify` and `interpret`."""

    shape: ClassVar[Shape[Record]]
    # From the wire's reason to a `FinishReason` value, "pause", "unknown", "fail" or "ignore".
    finish_reasons: ClassVar[Mapping[str, str]] = {}
    # Each usage report replaces all of the one before it.
    reports_are_whole: ClassVar[bool] = False
    inline_calls: ClassVar[InlineCalls | None] = None

    def __init__(
        self, provider: str, errors: ErrorRules, options: Mapping[str, str], limits: Limits
    ) -> None:
        inline = self.inline_calls
        if inline and (inline.option is None or inline.option in options):
            self.parts: Assembler = InlineCallAssembler(provider, limits, inline)
        else:
            self.parts = Assembler(provider, limits)
        # `classify` reads it for each frame, and CPython finds an instance's attribute sooner.
        self.frame_shape: Any = self.shape
        self.options = options
        self.limits = limits
        self.usage_reports: list[Any] = []
        self.response_id: str | None = None
        self.model: str | None = None
        self._errors = errors
        self._reason: str | None = None
        self._finish_reason = FinishReason.OTHER
        self._record: Record | None = None
        self._failed = self._paused = self._is_reason_unknown = False
        self._provider = provider
        self._exposed, self._kept = Kept(), Kept()

    def count_usage(self) -> Usage:
        """The canonical counts. A subclass overrides the method of each that its wire reports."""
        if not self.usage_reports:
            return Usage()
        counts = latest(self.usage_reports, self.reports_are_whole)
        return Usage(
            self.input_tokens(counts),
            self.output_tokens(counts),
            self.cache_read_tokens(counts),
            self.cache_write_tokens(counts),
            self.reasoning_tokens(counts),
        )

    def input_tokens(self, counts: Any) -> int | None:
        return None

    def output_tokens(self, counts: Any) -> int | None:
        return None

    def cache_read_tokens(self, counts: Any) -> int | None:
        return None

    def cache_write_tokens(self, counts: Any) -> int | None:
        return None

    def reasoning_tokens(self, counts: Any) -> int | None:
        return None

    def turn(self, expose: Keep = None, keep: Keep = None, append: Collection[str] = ()) -> None:
        """Note fields for the caller to read, and data that goes back with the whole message."""
        if expose:
            self._exposed.merge(expose, append)
        if keep:
            self._kept.merge(keep, append)

    def parse_text(self, text: str | None, kind: Any = Any) -> Any:
        """The spec function `parse`: the JSON in `text`, as the record or union `kind`."""
        return read_text(text, kind, self.limits) if text else None

    def stop(
        self,
        out: AdapterOutput[Record],
        reason: str | None,
        record: Record | None = None,
        detail: str | None = None,
        means: str | None = None,
    ) -> None:
        """The provider gave its stop reason. Usage, content or an error may still follow."""
        if not reason or self._failed:
            return
        meaning = self.finish_reasons.get(reason) or self._meaning_in_any_case(reason)
        if meaning == "ignore":
            return
        meaning = means or meaning
        if meaning == "fail":
            self.fail(out, detail or f"the model stopped with {reason}", reason)
            return
        finish_reason = _FINISH_REASONS[meaning]
        if self._reason is None or _RANK[finish_reason] >= _RANK[self._finish_reason]:
            self._reason, self._finish_reason, self._record = reason, finish_reason, record
            self._paused, self._is_reason_unknown = meaning == "pause", meaning == "unknown"

    def end(self, out: AdapterOutput[Record], record: Record | None = None) -> None:
        """The provider's end signal: nothing more is read."""
        if self._failed:
            return
        reason = self._finish_reason
        self.parts.close_all(out, hit_token_limit=_RANK[reason] == _CUT_SHORT)
        if _RANK[reason] == _NORMAL:
            if self.parts.native_calls:
                reason = FinishReason.OTHER
            elif self.parts.call_count > self.parts.calls_run_by_provider:
                reason = FinishReason.TOOL_CALLS
            elif self._is_reason_unknown:
                reason = FinishReason.OTHER
            elif self.parts.calls_run_by_provider:
                reason = FinishReason.STOP
        out.append(
            FinalResponse(
                reason,
                mend(self._reason),
                self.count_usage(),
                mend(self.response_id) or None,
                mend(self.model) or None,
                self._record or record,
                self._exposed.values() if self._exposed.data else {},
                self._paused,
                self._kept.opaque(self._provider),
            )
        )

    def fail(self, out: AdapterOutput[Record], error: object, code: str | None = None) -> None:
        """The wire's in-band failure. `error` is its JSON or its message."""
        if not self._failed:
            self.flush_before_terminal_error(out)
            out.append(self._errors.from_value(error, code=code))
            self._failed = True

    def finish(self, out: AdapterOutput[Record]) -> None:
        if self._reason is None:
            self.flush_before_terminal_error(out)
        else:
            self.end(out)

    def flush_before_terminal_error(self, out: AdapterOutput[Record]) -> None:
        self.parts.flush(out, stopped_normally=_RANK[self._finish_reason] == _NORMAL)
        seen = Progress(
            self.count_usage(), mend(self.response_id) or None, mend(self.model) or None
        )
        if seen != Progress():
            out.append(seen)

    def is_finished(self) -> bool:
        return self._failed

    def _meaning_in_any_case(self, reason: str) -> str:
        reason = reason.lower()
        listed = self.finish_reasons.items()
        return next((meaning for name, meaning in listed if name.lower() == reason), "other")


class _WithOtherClassifier(WireAdapter[FrameT, Record, Record], Generic[FrameT]):
    """Runs a spec's rules on frames that a subclass classifies."""

    def __init__(self, adapter: SpecAdapter[Any]) -> None:
        self._adapter = adapter

    def interpret(self, event: Record, out: AdapterOutput[Record]) -> None:
        self._adapter.interpret(event, out)

    def finish(self, out: AdapterOutput[Record]) -> None:
        self._adapter.finish(out)

    def flush_before_terminal_error(self, out: AdapterOutput[Record]) -> None:
        self._adapter.flush_before_terminal_error(out)

    def is_finished(self) -> bool:
        return self._adapter.is_finished()


class TypedEventAdapter(_WithOtherClassifier[object]):
    """Reads objects that an SDK has already decoded."""

    def classify(self, frame: object) -> WireEvent[Record]:
        return classify_typed_event(frame, self._adapter.shape, self._adapter.limits)


class BodyAdapter(_WithOtherClassifier[bytes]):
    """Reads one whole, non-streamed body."""

    def __init__(self, adapter: SpecAdapter[Any], shape: Shape[Record]) -> None:
        self._adapter, self._shape = adapter, shape

    def classify(self, frame: bytes) -> WireEvent[Record]:
        return classify_body(frame, self._shape)
