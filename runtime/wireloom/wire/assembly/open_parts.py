"""Parts that have started and not yet ended."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import Any

import msgspec

from ...model import events
from ...model.ids import StreamPartId
from ...model.jsontext import SurrogateJoiner, mend, mend_text
from ...model.parts import InvalidToolCall, Native, NativeCall, Opaque, ToolCall
from ..contract import AdapterOutput
from .arguments import Arguments
from .kept import Kept
from .transcript import Transcript


class ProseKind(msgspec.Struct, eq=False):
    name: str
    start: type[events.TextStart | events.ReasoningStart | events.RefusalStart]
    delta: type[events.TextDelta | events.ReasoningDelta | events.RefusalDelta]
    end: type[events.TextEnd | events.ReasoningEnd | events.RefusalEnd]


TEXT = ProseKind("text", events.TextStart, events.TextDelta, events.TextEnd)
REASONING = ProseKind(
    "reasoning", events.ReasoningStart, events.ReasoningDelta, events.ReasoningEnd
)
REFUSAL = ProseKind("refusal", events.RefusalStart, events.RefusalDelta, events.RefusalEnd)


class OpenPart(msgspec.Struct, eq=False, kw_only=True):
    kept: Kept = msgspec.field(default_factory=Kept)
    joiner: SurrogateJoiner = msgspec.field(default_factory=SurrogateJoiner)
    # The wire has flagged this part as incomplete, even if it looks whole.
    cut: bool = False


class OpenProse(OpenPart):
    """Text, reasoning or a refusal. `pieces` are those of its transcript."""

    id: StreamPartId
    key: Hashable
    provider: str
    kind: ProseKind
    transcript: Transcript
    pieces: list[str]
    section: int | None = None

    def add(self, out: AdapterOutput, text: str) -> None:
        if text := self.joiner.feed(text):
            self.pieces.append(text)
            out.append(self.kind.delta(self.id, text))

    def end(self, out: AdapterOutput) -> None:
        if self.joiner.held:
            self.add(out, self.joiner.flush())
        out.append(self.kind.end(self.id, self.kept.opaque(self.provider)))


class OpenNative(OpenPart):
    """A provider's own block. Argument fragments for its key go to the field `arguments_in`."""

    id: StreamPartId
    key: Hashable
    provider: str
    kind: str
    name: str
    arguments: Arguments
    arguments_in: str | None = None
    # With an id, this is a call for the caller to answer.
    call_id: str | None = None
    input: object = None

    def add(self, out: AdapterOutput, fragment: str) -> None:
        self.arguments.fragments.append(fragment)
        if self.joiner.held or not fragment.isascii():
            fragment = self.joiner.feed(fragment)
        if fragment:
            out.append(events.NativeDelta(self.id, fragment))

    def may_be_cut(self) -> bool:
        """Fragments of free text do not show whether they are all there."""
        return bool(self.call_id) and self.input is None

    def end(self, out: AdapterOutput, broken: bool = False) -> None:
        if broken and (self.may_be_cut() or not self.kept.data):
            return
        if self.arguments_in and (text := self.arguments.text()):
            value = self.arguments.parse(text)
            if value is not None:
                self.kept.data[self.arguments_in] = value
            elif broken:
                return
            else:
                self.cut = True
        # With no data, a block that was cut stays out of the next request, which it would spoil.
        opaque = None if self.cut else self.kept.opaque(self.provider)
        part = Native(self.kind, opaque or Opaque(self.provider, {}))
        if opaque and self.call_id:
            input = self.arguments.text() if self.input is None else mend(self.input)
            part = NativeCall(
                self.kind, opaque, mend_text(self.call_id), mend_text(self.name), input
            )
        out.append(events.PartEnd(self.id, part))


class FilePieces:
    """A file that is still arriving. Nothing is shown of it until it is whole."""

    def __init__(self) -> None:
        self.media_type: str | None = None
        self.base64: list[str] = []
        self.url: str | None = None
        self.keep: dict[str, Any] = {}

    def add(
        self,
        media_type: str | None,
        base64: str | None,
        url: str | None,
        keep: Mapping[str, Any] | None,
    ) -> None:
        self.media_type = media_type or self.media_type
        self.base64.append(base64 or "")
        self.url = url or self.url
        self.keep.update(keep or {})


class OpenCall(OpenPart):
    id: StreamPartId
    key: Hashable
    provider: str
    position: int
    arguments: Arguments
    call_id: str | None = None
    name: str = ""
    announced: bool = False
    closed: bool = False
    # The name came again after whole arguments: a repeat, or the start of another call.
    restated: bool = False
    # The call came in one piece with `{}`, which here is not a placeholder for what follows.
    came_with_empty_object: bool = False
    # A later part has brought content, so the model had finished this call.
    followed: bool = False
    run_by_provider: bool = False
    _shown: int = 0

    def announce(self, out: AdapterOutput) -> None:
        if not self.announced:
            self.announced = True
            opaque = self.kept.opaque(self.provider)
            out.append(events.ToolCallStart(self.id, mend_text(self.name), opaque))
            self._show(out, "".join(self.arguments.fragments))

    def add(self, out: AdapterOutput, fragment: str) -> None:
        self.arguments.whole = None
        self.arguments.fragments.append(fragment)
        if self.announced:
            self._show(out, fragment)

    def add_missing(self, out: AdapterOutput, so_far: str) -> None:
        """Add what the fragments lack of `so_far`. If it contradicts them, the later counts."""
        so_far, held = SurrogateJoiner().feed(so_far), "".join(self.arguments.fragments)
        if so_far.startswith(held):
            self.add(out, so_far[len(held) :])
        elif not held.startswith(so_far):
            self.arguments.set_whole(so_far)

    def is_empty(self) -> bool:
        return self.arguments.text().strip() in ("", "null")

    def is_whole(self, stopped_normally: bool) -> bool:
        """Whether the call can be run although the stream broke."""
        if not self.name or self.arguments.by_path is not None:
            return False
        if self.is_empty():
            return stopped_normally or self.followed or self.came_with_empty_object
        return self.arguments.parse(self.arguments.text()) is not None

    def end(self, out: AdapterOutput, cut: bool = False) -> None:
        """`cut` says that the token limit or a filter may have stopped this call."""
        self.announce(out)
        if self.joiner.held:
            self._show(out, self.joiner.flush())
        text = self.arguments.text()
        if text.startswith(mend_text("".join(self.arguments.fragments))):
            self._show(out, text[self._shown :])
        arguments: dict[str, Any] | None
        if text.strip() in ("", "null"):
            arguments = None if cut else {}
            text = "{}" if self.came_with_empty_object else text
        elif cut and self.arguments.by_path is not None and not self.closed:
            arguments = None
        else:
            arguments = self.arguments.parse(text)
        name, opaque = mend_text(self.name), self.kept.opaque(self.provider)
        call_id = self.call_id and mend_text(self.call_id)
        if self.run_by_provider:
            data = {
                "id": call_id,
                "name": name,
                "arguments": text if arguments is None else arguments,
            }
            ran = Native("tool_call", Opaque(self.provider, data | self.kept.values()))
            out.append(events.PartEnd(self.id, ran))
            return
        call: ToolCall | InvalidToolCall
        if arguments is None or not name or self.cut:
            call = InvalidToolCall(call_id, name, text, self.position, opaque)
        else:
            call = ToolCall(call_id, name, arguments, self.position, opaque)
        out.append(events.ToolCallEnd(self.id, call))

    def _show(self, out: AdapterOutput, text: str) -> None:
        if self.joiner.held or not text.isascii():
            text = self.joiner.feed(text)
        if text:
            self._shown += len(text)
            out.append(events.ToolCallDelta(self.id, text))
