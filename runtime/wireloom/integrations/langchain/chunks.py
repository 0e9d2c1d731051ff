"""Writes wireloom's events as LangChain's chunks."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from langchain_core.messages import AIMessageChunk
from langchain_core.utils.json import parse_partial_json

from ...client.raw_adapter import ProviderInfo
from ...model import events, jsontext, parts
from ...model.ids import StreamPartId
from ...model.response import ChatResponse
from .. import frameworks
from ..frameworks import AnyCall, NativeSteps
from .answers import (
    AS_BLOCKS,
    Block,
    Entry,
    Home,
    block_of,
    citations_of,
    extras_of,
    metadata_of,
    stored_state,
    usage_of,
)

# Added to the index of a withdrawn call, for the part that takes its place.
_REPLACEMENT = 1_000_000


class ChunkWriter:
    """The chunks of one stream, whose sum is read back as the whole answer would be."""

    def __init__(self, info: ProviderInfo, wants_blocks: bool) -> None:
        self._info = info
        # Unless they are asked for, the first part decides: text and calls start a string.
        self._blocks = wants_blocks
        self._entries: dict[StreamPartId, Entry] = {}
        self._shown = 0
        self._has_string = self._has_list = False
        self._ids: set[str] = set()
        self._withdrawn: list[str] = []
        self._natives = NativeSteps()

    def write(self, event: events.StreamEvent) -> Sequence[AIMessageChunk]:
        if not isinstance(event, events.PartEvent):
            return ()
        entry = self._entries.get(event.id)
        if entry is None:
            entry = self._entries[event.id] = Entry(len(self._entries))
        if type(event) is events.TextDelta:
            return (self._text(entry, event.text),) if event.text else ()
        return tuple(self._other(entry, event))

    def finish(self, response: ChatResponse) -> Iterator[AIMessageChunk]:
        entries = list(self._entries.values())
        for entry in entries:
            if entry.call_id and entry.part is None:
                yield self._withdraw(entry)
        by_index = {entry.index: entry for entry in entries}
        for index, annotations in citations_of(entries).items():
            block = {"type": "text", "text": "", "annotations": annotations}
            # A string cannot have annotations, so an empty block follows with them.
            yield self._chunk(by_index[index], block)
        yield AIMessageChunk(
            content=[] if self._blocks else "",
            additional_kwargs=stored_state(entries, response, self._withdrawn),
            response_metadata=metadata_of(response, self._info)
            | (AS_BLOCKS if self._blocks else {}),
            usage_metadata=usage_of(response.usage),
            chunk_position="last",
        )

    def _text(self, entry: Entry, text: str) -> AIMessageChunk:
        if entry.home == "nowhere":
            is_string = not (self._blocks or self._has_string or self._has_list)
            self._show(entry, "string" if is_string else "block")
        entry.pieces.append(text)
        if entry.home == "string":
            return _delta(text)
        return self._chunk(entry, {"type": "text", "text": text})

    def _other(self, entry: Entry, event: events.PartEvent) -> Iterator[AIMessageChunk]:
        match event:
            case events.ToolCallDelta(text=text):
                # Text that cannot start an object, such as null, waits for the call's end.
                if not entry.pieces and text.lstrip()[:1] not in ("", "{"):
                    entry.is_held = True
                if not entry.is_held and (entry.pieces or text.strip()):
                    yield self._arguments(entry, text)
            case events.ReasoningDelta(text=text):
                entry.pieces.append(text)
                self._show(entry, "block")
                yield self._chunk(entry, {"type": "reasoning", "reasoning": text})
            case events.RefusalDelta(text=text):
                entry.pieces.append(text)
            case events.TextEnd():
                entry.part = parts.Text("".join(entry.pieces), event.opaque)
                if entry.home == "block" and (extras := extras_of(entry.part)):
                    yield self._chunk(entry, {"type": "text", "text": "", **extras})
            case events.ReasoningEnd():
                entry.part = parts.Reasoning("".join(entry.pieces), event.opaque)
                if extras := extras_of(entry.part):
                    self._show(entry, "block")
                    yield self._chunk(entry, {"type": "reasoning", "reasoning": "", **extras})
            case events.RefusalEnd():
                yield from self._whole(entry, parts.Refusal("".join(entry.pieces), event.opaque))
            case events.ToolCallStart(name=name):
                yield self._start_call(entry, event.id, name)
            case events.ToolCallEnd(call=call):
                yield from self._end_call(entry, call)
            case events.PartEnd(part=part):
                if entry.call_id:  # the provider has run this call itself
                    yield self._withdraw(entry)
                yield from self._whole(entry, part)

    def _whole(self, entry: Entry, part: parts.Part) -> Iterator[AIMessageChunk]:
        entry.part = part
        if isinstance(part, AnyCall):
            yield self._start_call(entry, part.id, part.name)
            yield from self._end_call(entry, part)
        elif block := block_of(part, self._natives):
            self._show(entry, "block")
            yield self._chunk(entry, block)

    def _start_call(self, entry: Entry, id: StreamPartId | str | None, name: str) -> AIMessageChunk:
        entry.call_id = frameworks.unique_id(id, self._ids)
        self._ids.add(entry.call_id)
        self._show(entry, "call")
        return self._call_chunk(entry, "", id=entry.call_id, name=name)

    def _end_call(self, entry: Entry, call: AnyCall) -> Iterator[AIMessageChunk]:
        entry.part, sent = call, "".join(entry.pieces)
        if isinstance(call, parts.InvalidToolCall):
            whole = sent or call.raw_arguments
            entry.home, entry.shown_arguments = "invalid call", whole + _spoiler(whole)
            yield self._call_chunk(entry, entry.shown_arguments[len(sent) :])
            return
        arguments = frameworks.arguments_of(call)
        if sent:
            with suppress(ValueError):
                if json.loads(sent) == arguments:
                    return
            # The provider has corrected the arguments, and a chunk cannot take text back.
            yield self._withdraw(entry)
            yield self._start_call(entry, None, call.name)
        yield self._arguments(entry, jsontext.dumps(arguments))

    def _withdraw(self, entry: Entry) -> AIMessageChunk:
        chunk = self._call_chunk(entry, _spoiler("".join(entry.pieces)))
        self._withdrawn.append(entry.call_id)
        entry.index += _REPLACEMENT
        entry.home, entry.call_id, entry.pieces = "nowhere", "", []
        return chunk

    def _arguments(self, entry: Entry, text: str) -> AIMessageChunk:
        entry.pieces.append(text)
        return self._call_chunk(entry, text)

    def _call_chunk(
        self, entry: Entry, text: str, id: str | None = None, name: str | None = None
    ) -> AIMessageChunk:
        call: Any = {"name": name, "args": text, "id": id, "index": entry.index}
        call["type"] = "tool_call_chunk"
        content = [dict(call)] if self._blocks else ""
        metadata = dict(AS_BLOCKS) if self._blocks else {}
        chunk = _delta(content, tool_call_chunks=[call], response_metadata=metadata)
        if id:  # applications look for a new call's name here too
            chunk.tool_calls = [{"type": "tool_call", "id": id, "name": name or "", "args": {}}]
        return chunk

    def _show(self, entry: Entry, home: Home) -> None:
        if entry.home != "nowhere":
            return
        if home == "block" and not self._shown:
            self._blocks = True
        self._has_string |= home == "string"
        self._has_list |= home == "block"
        self._shown += 1
        entry.home, entry.rank = home, self._shown

    def _chunk(self, entry: Entry, block: Block) -> AIMessageChunk:
        block["index"] = entry.index
        return _delta([block], response_metadata=dict(AS_BLOCKS) if self._blocks else {})


def _delta(content: str | list[Any], **fields: Any) -> AIMessageChunk:
    """A copy skips the validators, which would try to parse each fragment of arguments."""
    chunk = _EMPTY_CHUNK.__copy__()
    vars(chunk).update(_own_fields(content), **fields)
    return chunk


def _own_fields(content: str | list[Any]) -> Block:
    """Those that chunks must not share."""
    return {
        "content": content,
        "additional_kwargs": {},
        "response_metadata": {},
        "tool_calls": [],
        "invalid_tool_calls": [],
        "tool_call_chunks": [],
    }


_EMPTY_CHUNK = AIMessageChunk(id=None, **_own_fields(""))


def _spoiler(arguments: str) -> str:
    """Text to add to a streamed call that must not be run.

    LangChain completes unfinished JSON when it adds chunks up, so a cut call would look valid.
    It gives up at a bracket that closes nothing.
    """
    for ending in ("]", "}", '"]', '"}', '\\"]'):
        try:
            if parse_partial_json(arguments + ending) is None:
                return ending
        except (ValueError, RecursionError):
            return ending
    return '\\"}'
