"""When the parts of one turn open, make way for each other, and end."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping
from typing import Any, Literal

from ...model import base64text, events
from ...model.errors import CorruptFrameError
from ...model.ids import StreamPartId, SyntheticIds
from ...model.jsontext import SurrogateJoiner, mend, mend_text
from ...model.limits import DEFAULT_LIMITS, Limits
from ...model.parts import Citation, File, Opaque
from ..contract import AdapterOutput
from .arguments import Arguments
from .inline_tags import TagSplitter
from .open_parts import (
    REASONING,
    REFUSAL,
    TEXT,
    FilePieces,
    OpenCall,
    OpenNative,
    OpenProse,
    ProseKind,
)
from .sources import Sources
from .transcript import Transcript, Transcripts

Keep = Mapping[str, Any] | None

WHOLE: Hashable = object()
_EVERY_KIND = ("text", "reasoning", "refusal", "call", "native", "file")


class PartLifecycle:
    """Holds the open parts of one turn. `provider` is the name that opaque data is tagged with."""

    def __init__(self, provider: str, limits: Limits = DEFAULT_LIMITS) -> None:
        self.call_count = 0
        self.calls_run_by_provider = 0
        # The calls that are not JSON functions and that the caller must answer, by id.
        self.native_calls: dict[str, OpenNative] = {}
        self._sources: Sources | None = None
        self._provider = provider
        self._limits = limits
        self._ids = SyntheticIds()
        self._part_count = 0
        self._open: dict[OpenProse | OpenCall | OpenNative, None] = {}
        self._prose: dict[ProseKind, dict[Hashable, OpenProse]] = {
            TEXT: {},
            REASONING: {},
            REFUSAL: {},
        }
        self._transcripts: dict[ProseKind, Transcripts] = defaultdict(Transcripts)
        # The parts that last grew, unless they hold back half of a surrogate pair.
        self._growing_text: OpenProse | None = None
        self._growing_reasoning: OpenProse | None = None
        self._natives: dict[Hashable, OpenNative] = {}
        self._files: dict[Hashable, FilePieces] = {}
        self._calls: dict[Hashable, OpenCall] = {}
        self._calls_by_id: dict[tuple[Hashable, str], OpenCall] = {}
        self._latest_with_id: dict[str, OpenCall] = {}
        self._recapped = 0
        self._last_call: OpenCall | None = None
        self._splitter: TagSplitter | None = None

    def is_open(self, key: Hashable) -> bool:
        if key in self._calls or key in self._natives:
            return True
        return any(key in parts for parts in self._prose.values())

    def has_parts(self) -> bool:
        return self._part_count > 0

    def close(
        self, out: AdapterOutput, key: Hashable = None, only: Collection[str] = _EVERY_KIND
    ) -> None:
        """The wire has ended the parts under `key`, or `only` those of some kinds."""
        if key is None:
            self._flush_tags(out)
        for kind, parts in self._prose.items():
            if key in parts and kind.name in only:
                self._end(out, parts[key])
        if key in self._natives and "native" in only:
            self._end(out, self._natives[key])
        if key in self._calls and "call" in only:
            self._close_call(out, self._calls[key])
        if key in self._files and "file" in only:
            self._end_file(out, key)

    def close_all(self, out: AdapterOutput, hit_token_limit: bool = False) -> None:
        """The provider has ended the turn. Set `hit_token_limit` if a filter ended it, too."""
        self._flush_tags(out)
        for part in [*self._open]:
            if hit_token_limit and isinstance(part, OpenNative) and part.may_be_cut():
                part.cut = True
            self._end(out, part, cut=hit_token_limit and part is self._last_call)
        if self._sources or self._files:
            self._add_uncited_sources(out)
            for key in [*self._files]:
                self._end_file(out, key)

    def flush(self, out: AdapterOutput, stopped_normally: bool = False) -> None:
        """The stream has broken: end what is whole, and drop half-delivered calls."""
        if self._part_count < self._limits.max_parts:
            self._flush_tags(out)
        self._mark_followed_calls()
        for part in list(self._open):
            if isinstance(part, OpenNative):
                part.end(out, broken=True)
            elif isinstance(part, OpenProse) or part.is_whole(stopped_normally):
                self._end(out, part)
        for parts in (self._open, self._natives, self._calls, self._files):
            parts.clear()
        self._add_uncited_sources(out)

    def _add_uncited_sources(self, out: AdapterOutput) -> None:
        if self._sources is not None:
            room = self._limits.max_parts - self._part_count
            for source in self._sources.take_uncited()[:room]:
                self._add_whole(out, "citation", source)

    def _mark_followed_calls(self) -> None:
        """Some servers open every call before any arguments, so an opening alone shows nothing."""
        content_follows = False
        for part in reversed(self._open):
            if isinstance(part, OpenCall):
                part.followed = content_follows
            if not isinstance(part, OpenCall) or not part.is_empty():
                content_follows = True

    def _add_prose(
        self,
        kind: ProseKind,
        out: AdapterOutput,
        add: str | None,
        key: Hashable = None,
        id: str | None = None,
        keep: Keep = None,
        append: Collection[str] = (),
        so_far: str | None = None,
        section: int | None = None,
        recap: bool | None = None,
    ) -> None:
        transcript = None
        if so_far:
            if add:
                self._add_prose(kind, out, add, key, id, section=section)
            add, transcript = self._find_new_text(kind, so_far, key, id, section or 0, recap)
            key = transcript.key if transcript else key
        if not add and not keep:
            return
        named = None if add else self._transcripts[kind].by_id.get(id or "")
        if named and key not in self._prose[kind]:
            if named.key in self._prose[kind]:
                key = named.key  # the closing event numbers the part differently from its deltas
            elif named.is_confirmed() and kind is not REASONING:
                return  # it was closed twice, and an empty part could not go back
        part = self._prose[kind].get(key)
        if part and add and kind is REASONING and (part.section or 0) != (section or 0):
            transcript = part.transcript
            self._end(out, part)
            part = None
        if part is None:
            transcript = transcript or self._transcripts[kind].for_new_part(key, id)
            part_id = self._begin(out, id)
            part = OpenProse(part_id, key, self._provider, kind, transcript, transcript.pieces)
            self._open[part] = None
            self._prose[kind][key] = part
            out.append(kind.start(part.id))
        if add:
            part.section = section
            part.add(out, add)
        if keep:
            part.kept.merge(keep, append)
        if key is WHOLE:
            self._end(out, part)
        elif kind is TEXT:
            self._growing_text = None if part.joiner.held else part
        elif kind is REASONING:
            self._growing_reasoning = None if part.joiner.held else part

    def _find_new_text(
        self,
        kind: ProseKind,
        so_far: str,
        key: Hashable,
        id: str | None,
        section: int,
        recap: bool | None,
    ) -> tuple[str, Transcript | None]:
        """What `so_far` adds to the deltas, and the transcript that it continues."""
        # A first half of a surrogate pair waits for the frame that brings the second.
        so_far = SurrogateJoiner().feed(so_far)
        transcripts, part = self._transcripts[kind], self._prose[kind].get(key)
        transcript: Transcript | None
        if recap:
            new = transcripts.missing_from_turn(so_far)
            transcript = transcripts.all[-1] if len(new) < len(so_far) else None
        else:
            transcript = part.transcript if part else transcripts.find(so_far, section, key, id)
            transcript = transcript or transcripts.for_new_part(key, id, fresh=True)
            new = transcript.missing(so_far, section)
        if new and transcript and (part := self._prose[kind].get(transcript.key)):
            part.joiner.held = ""  # `new` starts with the whole pair
        return new, transcript

    def _add_whole(
        self, out: AdapterOutput, kind: Literal["citation", "file"], part: Citation | File
    ) -> None:
        id = self._begin(out, None, interrupts=kind == "file")
        out += (events.PartStart(id, kind), events.PartEnd(id, part))

    def _add_file(
        self,
        out: AdapterOutput,
        media_type: str | None,
        base64: str | None,
        url: str | None,
        keep: Keep,
    ) -> None:
        if url and url.startswith("data:"):
            header, _, base64 = url.partition(",")
            media_type, url = header.removeprefix("data:").partition(";")[0], None
        if not (base64 or url):
            return
        try:
            data = base64text.decode(base64) if base64 else None
        except ValueError:
            raise CorruptFrameError("a generated file is not valid base64") from None
        media_type = mend(media_type) or "application/octet-stream"
        part = File(media_type, data, None if base64 else mend(url), None, self._opaque(keep))
        self._add_whole(out, "file", part)

    def _end_file(self, out: AdapterOutput, key: Hashable) -> None:
        file = self._files.pop(key)
        self._add_file(out, file.media_type, "".join(file.base64), file.url, file.keep)

    def _open_call(self, out: AdapterOutput, key: Hashable, id: str | None) -> OpenCall:
        self._flush_tags(out)
        arguments = Arguments(self._limits.max_json_depth)
        call = OpenCall(self._begin(out, id), key, self._provider, self.call_count, arguments)
        self.call_count += 1
        self._open[call] = None
        self._calls[key] = self._last_call = call
        return call

    def _close_call(self, out: AdapterOutput, call: OpenCall) -> None:
        call.closed = True
        del self._calls[call.key]
        # An empty call may have been cut short. The next part or the stop reason will tell.
        if call is not self._last_call or not call.is_empty():
            self._end(out, call)

    def _begin(self, out: AdapterOutput, id: str | None, interrupts: bool = True) -> StreamPartId:
        """Make way for a new part, and give it its id."""
        if self._part_count >= self._limits.max_parts:
            raise self._limits.exceeded("max_parts", "the number of parts")
        self._part_count += 1
        call = self._last_call
        if call in self._open and call is not None:
            if call.closed:
                self._end(out, call)
            elif call.name:
                call.announce(out)
        if interrupts:
            for parts in self._prose.values():
                if None in parts:
                    parts[None].transcript.interrupted = True
                    self._end(out, parts[None])
        return self._ids.for_part(id and mend_text(id))

    def _end(
        self, out: AdapterOutput, part: OpenProse | OpenCall | OpenNative, cut: bool = False
    ) -> None:
        del self._open[part]
        if isinstance(part, OpenProse):
            del self._prose[part.kind][part.key]
            self._growing_text = self._growing_reasoning = None
            part.end(out)
        elif isinstance(part, OpenCall):
            part.end(out, cut)
        else:
            del self._natives[part.key]
            part.end(out)

    def _flush_tags(self, out: AdapterOutput) -> None:
        if self._splitter is not None:
            inside, text = self._splitter.flush()
            self._add_prose(REASONING if inside else TEXT, out, text)

    def _opaque(self, keep: Keep) -> Opaque | None:
        return Opaque(self._provider, mend(dict(keep))) if keep else None
