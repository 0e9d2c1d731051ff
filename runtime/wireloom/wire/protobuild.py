"""Builds protobuf messages from the JSON that their service would take over REST.

Protobuf's parser is slow, so the fields that fill a long history are set directly. The parser takes
all others, and has the last word on anything that is refused here.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

import msgspec
from google.protobuf import json_format
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.struct_pb2 import Struct

from ..model import jsontext
from .protojson import is_well_known

# The parser refuses more than 100 levels of messages, and a level of JSON can make two.
_SAFE_DEPTH = 48
# It is given a message, the name of one of its fields, and the field's JSON value.
_Setter = Callable[[Any, str, Any], None]


def from_json(data: bytes, kind: Any) -> Any:
    """A message of the class `kind`, or `ValueError`."""
    with suppress(Exception):  # protobuf raises many kinds, and its parser explains them all
        value, message = jsontext.loads(data), kind()
        if not (is_well_known(kind.DESCRIPTOR) or jsontext.nests_past(value, _SAFE_DEPTH)):
            _fill(message, value)
            return message
    try:
        return json_format.Parse(data, kind())
    except json_format.ParseError as error:
        raise ValueError(str(error)) from None


def _fill(message: Any, value: Any) -> None:
    fields = _fields(message.DESCRIPTOR)
    for key, item in _exactly(dict, value).items():
        name, oneof, set_field = fields[key]
        if oneof and message.WhichOneof(oneof):
            raise ValueError(f"{oneof} is given twice")
        if set_field:
            set_field(message, name, item)
        else:
            json_format.ParseDict({key: item}, message)


@cache
def _fields(descriptor: Any) -> dict[str, tuple[str, str | None, _Setter | None]]:
    """By its name in JSON: each field's own name, its oneof, and its setter if it has one."""
    return {
        field.json_name: (field.name, getattr(field.containing_oneof, "name", None), _setter(field))
        for field in descriptor.fields
    }


def _setter(field: Any) -> _Setter | None:
    kind, is_list = field.message_type, isinstance(field.default_value, list)
    if kind and not (is_well_known(kind) or kind.GetOptions().map_entry):
        return _add_messages if is_list else _set_message
    if is_list:
        return None
    if kind:
        return _FREE_FORM.get(kind.full_name)
    return _SCALARS.get(field.type)


def _set_message(message: Any, name: str, value: Any) -> None:
    inner = getattr(message, name)
    inner.SetInParent()
    _fill(inner, value)


def _add_messages(message: Any, name: str, values: Any) -> None:
    add = getattr(message, name).add
    for value in _exactly(list, values):
        _fill(add(), value)


def _set_struct(message: Any, name: str, value: Any) -> None:
    inner = getattr(message, name)
    inner.SetInParent()
    inner.update(_exactly(dict, value))


def _set_value(message: Any, name: str, value: Any) -> None:
    holder = Struct()  # a `Value` has no method of its own for this
    holder[name] = value
    getattr(message, name).CopyFrom(holder.fields[name])


def _set_text(message: Any, name: str, value: Any) -> None:
    setattr(message, name, _exactly(str, value))


def _set_bytes(message: Any, name: str, value: Any) -> None:
    setattr(message, name, msgspec.convert(value, bytes))


def _exactly(kind: type, value: Any) -> Any:
    if type(value) is not kind:
        raise TypeError(f"expected a {kind.__name__}")
    return value


_FREE_FORM = {"google.protobuf.Struct": _set_struct, "google.protobuf.Value": _set_value}
_SCALARS = {FieldDescriptor.TYPE_STRING: _set_text, FieldDescriptor.TYPE_BYTES: _set_bytes}
