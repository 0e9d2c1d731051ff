"""Reads protobuf messages as the JSON that their service would send over REST."""

import math
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import msgspec
from google.protobuf import json_format
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import DecodeError

# Beyond this, a double no longer says which integer was meant.
_EXACT = 2**53
_Reader = Callable[[Any], Any]
# The types of field whose value in Python is their value in JSON.
_AS_THEY_ARE = {
    getattr(FieldDescriptor, f"TYPE_{name}")
    for name in ("STRING", "BOOL", "INT32", "UINT32", "SINT32", "FIXED32", "SFIXED32")
}
# What `_plain_field` said of each field. `functools.cache` would add a fifth to a message's cost.
_known_fields: dict[Any, tuple[str, _Reader | None, bool]] = {}


def from_bytes(data: bytes, kind: Any) -> Any:
    """A message of the class `kind`, or `ValueError`."""
    try:
        return kind.FromString(data)
    except DecodeError as error:
        raise ValueError(f"{len(data)} bytes are not a {kind.__name__}: {error}") from error


def to_json(message: Any) -> Any:
    """Raises `ValueError` for a message that has no JSON form, such as one that holds a NaN.

    A zero that the wire cannot tell from an absent field is left out, as REST leaves it out.
    """
    return _message_reader(message.DESCRIPTOR)(message)


@cache
def _message_reader(descriptor: Any) -> _Reader:
    """Protobuf's own types have special forms."""
    if not is_well_known(descriptor):
        return _read_fields
    return {"Struct": _read_struct, "Value": _read_value}.get(descriptor.name, _read_slowly)


def _read_fields(message: Any) -> Any:
    """Most messages hold only plain fields, which this reads several times faster than protobuf."""
    plain = {}
    for field, value in message.ListFields():
        try:
            name, read, is_list = _known_fields[field]
        except KeyError:
            name, read, is_list = _known_fields[field] = _plain_field(field)
        if not name:
            return _read_slowly(message)
        if is_list:
            # A slice is a list, which is much quicker to go through than protobuf's container.
            plain[name] = [*map(read, value[:])] if read else value[:]
        else:
            plain[name] = read(value) if read else value
    return plain


def _plain_field(field: Any) -> tuple[str, _Reader | None, bool]:
    """Its JSON name, its values' reader, and whether it is a list. If not plain, it has no name."""
    name = "" if field.is_extension else field.json_name
    read: _Reader | None = None
    if field.type == FieldDescriptor.TYPE_BYTES:
        read = msgspec.to_builtins
    elif field.enum_type and not is_well_known(field.enum_type):
        names = {value.number: value.name for value in reversed(field.enum_type.values)}
        read = partial(_enum_name, names)
    elif field.message_type and not field.message_type.GetOptions().map_entry:
        read = _message_reader(field.message_type)
    elif field.type not in _AS_THEY_ARE:
        name = ""
    return name, read, isinstance(field.default_value, list)


def _read_struct(message: Any) -> dict[str, Any]:
    """Its keys come in an order that differs from run to run."""
    fields = message.fields
    return {key: _read_value(fields[key]) for key in sorted(fields)}


def _read_value(message: Any) -> Any:
    match message.WhichOneof("kind"):
        case "string_value":
            return message.string_value
        case "number_value":
            if not math.isfinite(number := message.number_value):
                raise ValueError(f"{number} is not a JSON number")
            return _tidy_free_form(number)
        case "struct_value":
            return _read_struct(message.struct_value)
        case "list_value":
            return [*map(_read_value, message.list_value.values[:])]
        case "bool_value":
            return message.bool_value
    return None


def _read_slowly(message: Any) -> Any:
    try:
        return _tidy(json_format.MessageToDict(message), message.DESCRIPTOR)
    except json_format.Error as error:
        raise ValueError(str(error)) from error


def is_well_known(descriptor: Any) -> bool:
    return bool(descriptor.full_name.startswith("google.protobuf."))


def _enum_name(names: dict[int, str], number: int) -> str:
    return names.get(number) or str(number)


def _tidy(value: Any, descriptor: Any) -> Any:
    if is_well_known(descriptor):
        return _tidy_free_form(value)
    if descriptor.GetOptions().map_entry:
        field = descriptor.fields_by_name["value"]
        return {key: _tidy_field(value[key], field) for key in sorted(value)}
    fields = _fields(descriptor)
    return {name: _tidy_field(item, fields.get(name)) for name, item in value.items()}


def _tidy_field(value: Any, field: Any) -> Any:
    if field is None:  # an extension
        return value
    if isinstance(value, list):
        return [_tidy_field(item, field) for item in value]
    if field.message_type is not None:
        return _tidy(value, field.message_type)
    # An enum value newer than the installed messages has a number but no name. It is no corruption.
    return str(value) if field.enum_type is not None and isinstance(value, int) else value


def _tidy_free_form(value: Any) -> Any:
    """A `Struct` has only doubles, and its keys come in an order that differs from run to run."""
    if isinstance(value, dict):
        return {key: _tidy_free_form(value[key]) for key in sorted(value)}
    if isinstance(value, list):
        return [_tidy_free_form(item) for item in value]
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) <= _EXACT
    return int(value) if is_whole else value


@cache
def _fields(descriptor: Any) -> dict[str, Any]:
    return {field.json_name: field for field in descriptor.fields}
