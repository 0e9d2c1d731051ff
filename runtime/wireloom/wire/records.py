"""The typed records that generated modules declare, and the slow way to decode one.

msgspec decodes closed unions of plain structs in one step. When that fails, `convert` handles what
it cannot: a variant that the spec does not list, a record that keeps its own JSON, and an optional
field whose value has another type but a plain meaning.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, partial
from operator import attrgetter, is_not
from typing import Any, TypeVar

import msgspec
from msgspec import inspect
from msgspec.structs import asdict, astuple, replace

from ..model.jsontext import dumps
from ..model.logs import logger

RecordT = TypeVar("RecordT", bound="Record")

# The wire name of a record's `raw` field. No wire sends it, so such records always come here.
RAW = "(raw)"
# The tag of each union's catch-all variant.
OTHER = "(other)"
# The variant, if a union has it, of an object that lacks the tag.
UNTAGGED = "untagged"

_is_given = partial(is_not, None)
_NO_COUNTS = frozenset({type(None), str})
_JSON_TYPES: dict[type, tuple[type, ...]] = {
    inspect.NoneType: (type(None),),
    inspect.StrType: (str,),
    inspect.IntType: (int,),
    inspect.FloatType: (float, int),
    inspect.BoolType: (bool,),
    inspect.DictType: (dict,),
    inspect.StructType: (dict,),
    inspect.ListType: (list,),
}
_ANY_JSON = (type(None), str, int, float, bool, dict, list, tuple)


class Record(msgspec.Struct, gc=False):
    """A JSON object with only the fields that a spec reads."""


class Signal(Record):
    """A frame that a frame rule matched ahead of the events. `data` is its JSON, or its text."""

    data: Any = None
    name: str = ""


class Ignored(Record):
    """An event that the spec knows and has no use for."""


def tolerate(lenient: bool = False, text_in: Sequence[str] = ()) -> msgspec.Meta:
    """A field's annotation for the spec keys `lenient` and `text_in`."""
    return msgspec.Meta(extra={"lenient": lenient, "text_in": tuple(text_in)})


def convert(value: Any, kind: Any) -> Any:
    """Decoded JSON as the record or union `kind`, or `msgspec.ValidationError`."""
    return msgspec.convert(_expectation(kind).prepare(value, False), kind)


def _has_a_count(report: Record) -> bool:
    return not _NO_COUNTS.issuperset(map(type, astuple(report)))


def latest(reports: Sequence[RecordT], whole: bool = False) -> RecordT:
    """One record with the last value that `reports` gave for each field, at every depth.

    With `whole`, it is the last report that has any count. One may hold only a tier's name.
    """
    last = reports[-1]
    if len(reports) == 1:
        return last
    if whole:
        return next(filter(_has_a_count, reversed(reports)), last)
    changes = {}
    for name, value in asdict(last).items():
        if type(value) in (int, str):
            continue
        if given := [*filter(_is_given, map(attrgetter(name), reports))]:
            changes[name] = latest(given) if isinstance(given[-1], Record) else given[-1]
    return replace(last, **changes)


def sum_field(records: Sequence[object] | None, name: str) -> int | None:
    """The sum of a field over the records that have it, or `None` if none has."""
    if not records:
        return None
    counts = [n for record in records if (n := getattr(record, name, None)) is not None]
    return sum(counts) if counts else None


@cache
def _expectation(kind: Any) -> _Expected:
    return _Expected(inspect.type_info(kind))


class _Expected:
    """What one field, list item or frame may hold. `prepare` brings a value into that form."""

    def __init__(self, declared: inspect.Type, name: str = "a list item", adapts: bool = False):
        extra: dict[str, Any] = {}
        if isinstance(declared, inspect.Metadata):
            extra, declared = declared.extra or {}, declared.type
        choices = declared.types if isinstance(declared, inspect.UnionType) else (declared,)
        self.name = name
        self.adapts = adapts
        self.lenient: bool = extra.get("lenient", False)
        self.text_in: tuple[str, ...] = extra.get("text_in", ())
        self.types = {t for choice in choices for t in _JSON_TYPES.get(type(choice), _ANY_JSON)}
        self.structs = {c.tag: c for c in choices if isinstance(c, inspect.StructType)}
        lists = (choice for choice in choices if isinstance(choice, inspect.ListType))
        self.item = next((_Expected(choice.item_type) for choice in lists), None)
        # Values of these types need no preparing.
        nested = {dict if self.structs else None, list if self.item else None}
        self.plain = {type(None), *self.types} - nested
        # Filled on first use, since a record may hold itself.
        self._fields: dict[object, _Fields] = {}
        self._only_tag: Any = next(iter(self.structs), None)
        self._tag_field = self.structs[self._only_tag].tag_field if self.structs else None
        self._missing_tag = UNTAGGED if UNTAGGED in self.structs else None

    def prepare(self, value: Any, lenient: bool) -> Any:
        """With `lenient`, what does not fit becomes `None`. Without, msgspec will refuse it."""
        lenient = lenient or self.lenient
        if type(value) not in self.types and value is not None:
            value = self._adapt(value, lenient)
            if lenient and type(value) not in self.types and value is not None:
                return _ignore(self.name)
        if self.structs and type(value) is dict:
            return self._prepare_record(value, lenient)
        if self.item is not None and type(value) is list:
            if self.text_in and str in self.types and not any(map(self.item.has_tag, value)):
                return _text_in(value, self.text_in) or value
            items = [self.item.prepare(item, lenient) for item in value]
            return list(filter(_is_given, items)) if lenient else items
        return value

    def has_tag(self, value: object) -> bool:
        """Whether `value` is an object, with the tag field if this is a union."""
        if not (self.structs and isinstance(value, dict)):
            return False
        return self._tag_field is None or self._tag_field in value

    def _adapt(self, value: Any, lenient: bool) -> Any:
        """`value` as an expected type if its meaning is plain, and otherwise unchanged."""
        types, kind = self.types, type(value)
        # JSON has one kind of number. Some encoders write 12.0, and some gateways estimate 12.4.
        if kind is float and int in types and (self.adapts or value.is_integer()):
            return round(value)
        if not self.adapts:
            return value
        if str in types:
            is_word = kind is bool and self.text_in and not lenient
            # A field for text or an object holds JSON, so any other JSON is its text.
            if kind in (int, float) or is_word or (dict in types and not self.structs):
                return dumps(value)
            is_item = self.item is not None and self.item.has_tag(value)
            if not is_item and (text := _text_in(value, self.text_in)):
                return text
        if kind is str and int in types and value.isdecimal() and len(value) < 20:
            return int(value)
        if not value:
            return None
        if self.item is not None and self.item.structs:
            if kind is str and self.text_in:
                return [{self.text_in[0]: value}]
            return [value] if kind is dict else value
        return value

    def _prepare_record(self, value: dict[str, Any], lenient: bool) -> Any:
        prepared, tag = value.copy(), self._only_tag
        if (tag_field := self._tag_field) is not None:
            tag = value.get(tag_field, self._missing_tag)
            if type(tag) is not str or not (tag in self.structs or OTHER in self.structs):
                return _ignore(self.name) if lenient else value
            prepared[tag_field] = tag = tag if tag in self.structs else OTHER
        fields = self._fields.get(tag) or self._fields.setdefault(tag, _fields(self.structs[tag]))
        expectations, required, keeps_raw = fields
        for name, given in value.items():
            if name in expectations and type(given) not in expectations[name].plain:
                prepared[name] = expectations[name].prepare(given, lenient)
        if keeps_raw:
            prepared[RAW] = value
        if lenient and required and any(prepared.get(name) is None for name in required):
            return _ignore(self.name)
        return prepared


# By wire name, what each field may hold; the required fields; and whether there is a `raw`.
_Fields = tuple[dict[str, _Expected], list[str], bool]


def _fields(struct: inspect.StructType) -> _Fields:
    expectations = {}
    for field in struct.fields:
        # A hand-written struct is held to its types exactly.
        adapts = not field.required and issubclass(struct.cls, Record)
        name = f"{struct.cls.__name__}.{field.name}"
        expectations[field.encode_name] = _Expected(field.type, name, adapts)
    required = [field.encode_name for field in struct.fields if field.required]
    return expectations, required, RAW in expectations


def _text_in(value: object, keys: Sequence[str]) -> str:
    if isinstance(value, list):
        return "".join(_text_in(item, keys) for item in value)
    if isinstance(value, dict):
        return next(filter(None, (_text_in(value.get(key), keys) for key in keys)), "")
    return value if isinstance(value, str) else ""


@cache
def _ignore(name: str) -> Any:
    """The cache makes this warn once for each field."""
    logger("wireloom.events").warning("ignored %s, which has the wrong shape", name)
