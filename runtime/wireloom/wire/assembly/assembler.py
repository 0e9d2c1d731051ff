"""Routes each piece that a wire sends to the part that it belongs to.

A part is found by its key: whatever the wire identifies it by. The key `None` continues the
current part, and `WHOLE` makes a part that is complete at once. Empty input is always ignored.
"""

from __future__ import annotations

from collections.abc import Collection, Hashable

from ...model.events import PartStart, ReasoningDelta, TextDelta, UnknownEvent
from ...model.jsontext import encode, has_surrogate, mend
from ...model.parts import Citation
from ..contract import AdapterOutput
from .arguments import Arguments
from .call_identity import grown_name, repeats, restates, starts_another
from .inline_tags import TagSplitter
from .lifecycle import WHOLE, Keep, PartLifecycle
from .open_parts import (
    REASONING,
    REFUSAL,
    TEXT,
    FilePieces,
    OpenCall,
    OpenNative,
)
from .sources import Sources


class Assembler(PartLifecycle):
    """Turns the pieces of one turn into part events, with one method for each kind of piece."""

    def text(
        self,
        out: AdapterOutput,
        add: str | None = None,
        key: Hashable = None,
        id: str | None = None,
        keep: Keep = None,
        append: Collection[str] = (),
        so_far: str | None = None,
        section: int | None = None,
        recap: bool | None = None,
    ) -> None:
        """Append `add`, or the end of `so_far` that has not been delivered yet."""
        # Nearly every piece continues the last part.
        part = self._growing_text
        if part is not None and add and keep is None and so_far is None:
            if (part.key is key or part.key == key) and (add.isascii() or not has_surrogate(add)):
                part.pieces.append(add)
                out.append(TextDelta(part.id, add))
                return
        if add or keep or so_far:
            self._add_prose(TEXT, out, add, key, id, keep, append, so_far, section, recap)

    def reasoning(
        self,
        out: AdapterOutput,
        add: str | None = None,
        key: Hashable = None,
        id: str | None = None,
        keep: Keep = None,
        append: Collection[str] = (),
        so_far: str | None = None,
        section: int | None = None,
        recap: bool | None = None,
    ) -> None:
        """As `text`, but each `section` becomes a part of its own."""
        part = self._growing_reasoning
        if part is not None and add and so_far is None and part.key == key:
            if part.section == section and (add.isascii() or not has_surrogate(add)):
                part.pieces.append(add)
                out.append(ReasoningDelta(part.id, add))
                if keep:
                    part.kept.merge(keep, append)
                return
        if add or keep or so_far:
            self._add_prose(REASONING, out, add, key, id, keep, append, so_far, section, recap)

    def refusal(
        self,
        out: AdapterOutput,
        add: str | None = None,
        key: Hashable = None,
        id: str | None = None,
        keep: Keep = None,
        append: Collection[str] = (),
        so_far: str | None = None,
        section: int | None = None,
        recap: bool | None = None,
    ) -> None:
        self._add_prose(REFUSAL, out, add, key, id, keep, append, so_far, section, recap)

    def tagged_text(
        self,
        out: AdapterOutput,
        add: str | None,
        opening: str,
        closing: str,
        opened: bool | None = None,
    ) -> None:
        """Continue the current text; what stands between the two tags is reasoning.

        With `opened`, the text starts inside the tags, unless the wire has already sent a part.
        """
        if not add:
            return
        if self._splitter is None:
            self._splitter = TagSplitter(opening, closing, bool(opened) and not self.has_parts())
        for inside, text in self._splitter.feed(add):
            (self.reasoning if inside else self.text)(out, text)

    def call(
        self,
        out: AdapterOutput,
        add: object = None,
        key: Hashable = None,
        id: str | None = None,
        name: str | None = None,
        add_name: str | None = None,
        arguments: object = None,
        at: str | None = None,
        value: object = None,
        keep: Keep = None,
        append: Collection[str] = (),
        cut: bool | None = None,
        recap: bool | None = None,
        so_far: str | None = None,
    ) -> None:
        """Start or continue a call. `add_name` is for wires that may send a name in pieces."""
        if recap:
            self._recapped += 1
            streamed = self._latest_with_id.get(id or "")
            if streamed is not None and self._calls.get(streamed.key) is streamed:
                key = streamed.key
            elif streamed is not None and streamed in self._open:  # it was closed while empty
                streamed.arguments.set_whole(arguments)
                return
            elif streamed is not None or self._recapped <= self.call_count:
                return  # it has ended, or came under another id
        if key in self._natives:
            if cut:
                self._natives[key].cut = True
            if isinstance(add, str):
                self._natives[key].add(out, add)
            return
        named = name or add_name
        if not (id or named or keep or at or cut or so_far) and arguments is None:
            # Nearly every piece is a bare fragment of a call that is under way.
            call = self._last_call if key is None else self._calls.get(key)
            if call and call.announced and not (call.closed or call.restated) and type(add) is str:
                if add:
                    call.add(out, add)
                return
        call = self._find_call(key, id)
        if call is not None and call.closed:
            if not add and restates(call, id, named, arguments):
                return
            call = None
        if call is not None and (named or call.restated) and starts_another(call, id, named, add):
            if repeats(call, id, add):
                return
            name = name or (None if add_name else call.name)
            call = None
        if call is None:
            if not (id or name or add_name or add or arguments or at or so_far):
                return
            call = self._open_call(out, key, id)
        if id and not call.call_id:
            call.call_id = id
            self._calls_by_id[key, id] = self._latest_with_id[id] = call
        if name or add_name:
            call.name = name or grown_name(call, add_name or "")
        if keep:
            call.kept.merge(keep, append)
        if not call.announced and call.name and (name or add or so_far):
            call.announce(out)
        if not isinstance(add, str):
            call.arguments.set_whole(add)
        elif add:
            call.add(out, add)
        if so_far:
            call.add_missing(out, so_far)
        if arguments is not None:
            call.arguments.set_whole(arguments)
        if at:
            call.arguments.set_at(at, value)
        if cut:
            call.cut = True
        if key is WHOLE:
            call.came_with_empty_object = arguments == {}
            self._close_call(out, call)

    def native(
        self,
        out: AdapterOutput,
        kind: str | None = None,
        key: Hashable = None,
        id: str | None = None,
        keep: Keep = None,
        append: Collection[str] = (),
        arguments_in: str | None = None,
        name: str | None = None,
        add: str | None = None,
        call_id: str | None = None,
        input: object = None,
    ) -> None:
        """Start or continue a provider's own block. With a `call_id`, the caller must answer it."""
        key = WHOLE if key is None else key
        part = self._natives.get(key)
        if part is None:
            if not (keep or name) or call_id in self.native_calls:
                return
            part_id = self._begin(out, id, interrupts=key is WHOLE)
            arguments = Arguments(self._limits.max_json_depth)
            part = OpenNative(part_id, key, self._provider, mend(kind or ""), kind or "", arguments)
            self._open[part] = None
            self._natives[key] = part
            out.append(PartStart(part_id, "native", mend(name or kind)))
        if keep:
            part.kept.merge(keep, append)
        part.arguments_in = arguments_in or part.arguments_in
        part.name = name or part.name
        if add:
            part.add(out, add)
        if call_id:
            part.call_id, part.input = call_id, input
            self.native_calls[call_id] = part
        if key is WHOLE:
            self._end(out, part)

    def ran(self, out: AdapterOutput, id: str | None) -> None:
        """The provider has run the open call with this id, so it ends as a native part."""
        native, call = self.native_calls.get(id or ""), self._latest_with_id.get(id or "")
        if native is not None and native in self._open:
            del self.native_calls[id or ""]
            native.call_id = None
            self._end(out, native)
        elif call is not None and call in self._open:
            call.run_by_provider = call.closed = True
            self.calls_run_by_provider += 1
            if self._calls.get(call.key) is call:
                del self._calls[call.key]
            self._end(out, call)

    def source(self, url: str | None = None, title: str | None = None) -> None:
        """List the next source. If no `citation` names its number, it is cited with no span."""
        self._sources = self._sources or Sources()
        if len(self._sources.listed) >= self._limits.max_parts:
            raise self._limits.exceeded("max_parts", "the number of parts")
        self._sources.listed.append(Citation(mend(url), mend(title)))

    def citation(
        self,
        out: AdapterOutput,
        url: str | None = None,
        title: str | None = None,
        quote: str | None = None,
        start: int | None = None,
        end: int | None = None,
        keep: Keep = None,
        source: int | None = None,
    ) -> None:
        if source is not None:
            listed = self._sources.cite(source) if self._sources else None
            if listed is None:
                return
            url, title = url or listed.url, title or listed.title
        if url or title or quote or keep:
            part = Citation(mend(url), mend(title), mend(quote), start, end, self._opaque(keep))
            self._add_whole(out, "citation", part)

    def file(
        self,
        out: AdapterOutput,
        media_type: str | None = None,
        base64: str | None = None,
        url: str | None = None,
        keep: Keep = None,
        key: Hashable = None,
    ) -> None:
        """With a `key`, the file comes in pieces, and is added once that key is closed."""
        if key is not None and key is not WHOLE:
            if key not in self._files and len(self._files) >= self._limits.max_parts:
                raise self._limits.exceeded("max_parts", "the number of parts")
            self._files.setdefault(key, FilePieces()).add(media_type, base64, url, keep)
        else:
            self._add_file(out, media_type, base64, url, keep)

    def unknown(self, out: AdapterOutput, kind: str | None, data: object = None) -> None:
        """Report a variant that no rule reads."""
        out.append(UnknownEvent(mend(kind or ""), b"{}" if data is None else encode(data)))

    def _find_call(self, key: Hashable, id: str | None) -> OpenCall | None:
        if key is WHOLE:
            return None
        if id and (key, id) in self._calls_by_id:
            return self._calls_by_id[key, id]
        return self._last_call if key is None else self._calls.get(key)
