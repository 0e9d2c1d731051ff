"""What the classifiers need to know of a wire. A module builds its shape once."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, Generic, TypeVar, get_args

import msgspec

from ..model import jsontext
from .framing.envelope import Envelope
from .records import OTHER, Signal

EventT = TypeVar("EventT")


class FrameRules(msgspec.Struct, frozen=True, kw_only=True):
    """Frames that are recognised by something other than their JSON's shape."""

    by_data: Mapping[bytes, type[Signal]] = {}
    by_name: Mapping[str, type[Signal]] = {}
    by_channel: Mapping[str, type[Signal]] = {}
    # Tried only on objects that are no known event.
    by_key: Mapping[str, type[Signal]] = {}


_NO_RULES = FrameRules()
REFUSED = (msgspec.DecodeError, UnicodeError, RecursionError)


class Shape(Generic[EventT]):
    """Frames of one type. With `markers`, only objects that have one of those keys are of it.

    `body` is the shape of a whole, non-streamed answer, which may also turn up in a stream.
    Such an answer may stand in an `envelope`, and with `array` it may be a list of answers.
    With `lazy`, the decoder is built for the first frame. A program may never need it.
    """

    def __init__(
        self,
        event: Any,
        *,
        markers: Sequence[str] = (),
        frames: FrameRules = _NO_RULES,
        body: Shape[Any] | None = None,
        envelope: Envelope | None = None,
        array: bool = False,
        lazy: bool = False,
    ) -> None:
        self.envelope = envelope
        self.array = array
        self.event = event
        self.decode: Callable[[bytes], EventT]
        self.decode = self._decode_first if lazy else msgspec.json.Decoder(event).decode
        self.markers = tuple(markers)
        self.frames = frames
        self.signal_names = frozenset(frames.by_name)
        # Fixed payloads that are no JSON. Failing to decode one in every stream would be slow.
        self.signal_words = frozenset(data for data in frames.by_data if not _is_json(data))
        self.longest_word = max(map(len, frames.by_data), default=0)
        self.body = body
        # The field of the first marker. Without markers, it is an attribute that every event has.
        self.first_marker = "__class__"
        if markers:
            names = dict(zip(event.__struct_encode_fields__, event.__struct_fields__, strict=True))
            self.first_marker = names[markers[0]]

    def _decode_first(self, data: bytes) -> EventT:
        self.decode = msgspec.json.Decoder(self.event).decode
        return self.decode(data)


class TaggedShape(Shape[EventT]):
    """Frames of several types, told apart by a field, or else by the frame's event name.

    `events` is a union of structs tagged by one field, or a mapping from event name to struct.
    An `ignored` name that ends in `*` stands for all that start that way.
    """

    def __init__(
        self,
        events: Any,
        *,
        ignored: Sequence[str] = (),
        frames: FrameRules = _NO_RULES,
        body: Shape[Any] | None = None,
        lazy: bool = False,
    ) -> None:
        named = isinstance(events, Mapping)
        self.tag_field: str | None = None
        self.variants: dict[str, Any] = dict(events) if named else {}
        self.decode_named = {
            name: msgspec.json.Decoder(variant).decode for name, variant in self.variants.items()
        }
        if not named:
            for variant in get_args(events) or (events,):
                self.tag_field = variant.__struct_config__.tag_field
                self.variants[variant.__struct_config__.tag] = variant
            if len(self.variants) == 1:
                # msgspec insists on the tag only in a union.
                events |= msgspec.defstruct("Nothing", [], tag_field=self.tag_field, tag=OTHER)
        super().__init__(Any if named else events, frames=frames, body=body, lazy=lazy)
        self._decode_tag = _tag_decoder(self.tag_field) if self.tag_field and ignored else None
        self._ignored = frozenset(ignored)
        self._ignored_prefixes = tuple(name[:-1] for name in ignored if name.endswith("*"))

    def ignores(self, tag: str) -> bool:
        return tag in self._ignored or tag.startswith(self._ignored_prefixes)

    def has_ignored_tag(self, data: bytes) -> bool:
        """Whether `data` is an ignored event, found without building its often large content."""
        if self._decode_tag is None:
            return False
        try:
            tag = self._decode_tag(data).tag
        except REFUSED:
            return False
        return bool(tag) and tag not in self.variants and self.ignores(tag)


def _is_json(data: bytes) -> bool:
    try:
        jsontext.loads(data)
    except ValueError:
        return False
    return True


@cache
def _tag_decoder(field: str) -> Callable[[bytes], Any]:
    only_tag = msgspec.defstruct("Tagged", [("tag", str)], rename={"tag": field}, gc=False)
    return msgspec.json.Decoder(only_tag).decode
