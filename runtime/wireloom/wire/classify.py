"""The classifiers: decode, then validate. A known event of the wrong shape is never `Unknown`.

Each tries msgspec's one-step decode first. Whatever that refuses is looked at again, slowly.
A decoder is put in a local before it is called, which spares CPython a search for a method.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec

from ..model import jsontext
from ..model.errors import CorruptFrameError
from ..model.limits import DEFAULT_LIMITS, Limits
from .contract import Corrupt, Known, Unknown, WireEvent
from .framing.base import UNFRAMED, Frame, check_depth
from .records import Ignored, Signal, convert
from .shapes import REFUSED, Shape, TaggedShape

EventT = TypeVar("EventT")

_IGNORED: Known[Any] = Known(Ignored())


def classify_tagged_frame(frame: Frame, shape: TaggedShape[EventT]) -> WireEvent[EventT]:
    """Recognise a frame by a tag: a field's value, or the frame's event name."""
    if not frame.channel and frame.name not in shape.signal_names:
        try:
            if shape.tag_field:
                decode = shape.decode
                return Known(decode(frame.data))
            if frame.name in shape.decode_named:
                return Known(shape.decode_named[frame.name](frame.data))
        except REFUSED:
            if frame.name not in shape.variants and shape.has_ignored_tag(frame.data):
                return _IGNORED
    return _classify_slowly(frame, shape)


def classify_chat_completions_frame(frame: Frame, shape: Shape[EventT]) -> WireEvent[EventT]:
    """Recognise a frame by the marker keys in `shape`."""
    if not (frame.channel or (frame.name and frame.name in shape.signal_names)):
        try:
            decode = shape.decode
            event = decode(frame.data)
            if getattr(event, shape.first_marker) is not None:
                return Known(event)
        except REFUSED:
            pass
    return _classify_slowly(frame, shape)


def classify_untyped_line(frame: Frame, shape: Shape[EventT]) -> WireEvent[EventT]:
    """Every frame is the one event of `shape`, or is corrupt."""
    if not (frame.channel or (frame.name and frame.name in shape.signal_names)):
        try:
            decode = shape.decode
            return Known(decode(frame.data))
        except REFUSED:
            pass
    return _classify_slowly(frame, shape)


def classify_typed_event(
    frame: object, shape: Shape[EventT], limits: Limits = DEFAULT_LIMITS
) -> WireEvent[EventT]:
    """Recognise an object that an SDK has decoded: a dict, dataclass, struct or model.

    Where `shape` goes by event name, that is the only key of a dict, or an object's class name.
    """
    try:
        value = msgspec.to_builtins(frame, enc_hook=_unwrap_model)
    except (TypeError, ValueError, RecursionError) as error:
        return Corrupt(f"a {type(frame).__name__} cannot be read as JSON: {error}")
    if jsontext.nests_past(value, limits.max_json_depth):
        raise limits.exceeded("max_json_depth", "the nesting of an event")
    name = ""
    if isinstance(shape, TaggedShape) and shape.tag_field is None:
        if not isinstance(frame, Mapping):
            name = type(frame).__name__
        elif len(value) == 1:
            [(name, value)] = value.items()
    if signal := shape.frames.by_name.get(name):
        return Known[Any](signal(value, name))
    return _classify_value(value, str(name), shape)


def classify_body(body: bytes, shape: Shape[EventT]) -> WireEvent[EventT]:
    """A whole, non-streamed answer. It is never `Unknown`: nothing else will follow."""
    payload = shape.envelope.open(body) if shape.envelope else body
    wire = classify_chat_completions_frame(Frame(payload), shape)
    if type(wire) is Unknown:
        return Corrupt(f"the body has none of the keys {', '.join(shape.markers)}")
    return wire


def read_text(text: str, kind: Any, limits: Limits) -> Any:
    """JSON that a frame holds as text. The frame is partly read by now, so a fault is final."""
    check_depth(text.encode(errors="replace"), limits)
    try:
        return convert(jsontext.loads(text), kind)
    except (ValueError, *REFUSED) as error:
        raise CorruptFrameError(f"the JSON text inside a frame cannot be read: {error}") from None


def _classify_slowly(frame: Frame, shape: Shape[Any]) -> WireEvent[Any]:
    rules = shape.frames
    if frame.channel == UNFRAMED and shape.body is not None:
        return classify_body(frame.data, shape.body)
    if frame.channel not in ("", UNFRAMED):
        signal = rules.by_channel.get(frame.channel)
        return _signalled(signal, frame) if signal else Unknown(f"{frame.channel}:", frame.data)
    if signal := rules.by_name.get(frame.name):
        return _signalled(signal, frame)
    if len(word := frame.data.strip()) <= shape.longest_word and word in rules.by_data:
        signal = rules.by_data[word]
        if frame.data in shape.signal_words:
            return Known(signal(frame.data.decode(errors="replace"), frame.name))
        return _signalled(signal, frame)
    try:
        value = jsontext.loads(frame.data)
    except ValueError as error:
        if isinstance(shape, TaggedShape) and frame.name and shape.ignores(frame.name):
            return _IGNORED
        return Corrupt(f"{len(frame.data)} bytes are not JSON: {error}")
    return _classify_value(value, frame.name, shape)


def _signalled(signal: type[Signal], frame: Frame) -> Known[Any]:
    try:
        return Known(signal(jsontext.loads(frame.data), frame.name))
    except ValueError:
        return Known(signal(frame.data.decode(errors="replace"), frame.name))


def _classify_value(value: Any, name: str, shape: Shape[Any]) -> WireEvent[Any]:
    if isinstance(shape, TaggedShape):
        return _classify_tagged_value(value, name, shape)
    if shape.markers and not (isinstance(value, dict) and any(m in value for m in shape.markers)):
        return _unrecognised(value, name, shape)
    return _validated(value, shape.event, "the frame")


def _classify_tagged_value(value: Any, name: str, shape: TaggedShape[Any]) -> WireEvent[Any]:
    tag = name
    if shape.tag_field is not None:
        if not isinstance(value, dict):
            return _unrecognised(value, name, shape)
        if isinstance(value.get(shape.tag_field), str):
            tag = value[shape.tag_field]
        elif name in shape.variants:
            value = {shape.tag_field: name, **value}
    if tag in shape.variants:
        return _validated(value, shape.variants[tag], f"the event {tag}")
    return _IGNORED if tag and shape.ignores(tag) else _unrecognised(value, tag, shape)


def _validated(value: Any, kind: Any, what: str) -> WireEvent[Any]:
    try:
        return Known(convert(value, kind))
    except REFUSED as error:
        return Corrupt(f"{what} has the wrong shape: {error}")


def _unrecognised(value: Any, name: str, shape: Shape[Any]) -> WireEvent[Any]:
    is_object = isinstance(value, dict)
    for key, signal in shape.frames.by_key.items():
        if is_object and value.get(key):
            return Known(signal(value, name))
    kind = jsontext.mend_text(name) or ("(object)" if is_object else "(not an object)")
    return Unknown(kind, jsontext.encode(value))


def _unwrap_model(value: Any) -> Any:
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json", by_alias=True, exclude_unset=True)
    if hasattr(type(value), "pb"):  # a proto-plus wrapper
        value = type(value).pb(value)
    if hasattr(value, "DESCRIPTOR"):
        from .protojson import to_json

        return to_json(value)
    raise TypeError(f"{type(value).__name__} is no dict, dataclass, struct, model or message")
