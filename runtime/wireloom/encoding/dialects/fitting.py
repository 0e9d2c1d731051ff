"""Fits a caller's schema to a wire, and remembers the result for the next call."""

from functools import lru_cache

import msgspec

from ...model import jsontext
from ...model.schemas import Schema
from .dialect import Dialect, DoesNotFit

MAX_JSON_DEPTH = 256
_LARGEST_REMEMBERED = 64 * 1024


def fit(
    schema: Schema, dialect: Dialect, strict_dialect: Dialect | None, what: str
) -> tuple[Schema, bool]:
    """The schema to send, and whether it is strict. `schema` is never changed.

    `strict_dialect` is given if the caller wants strictness. `what` names the schema in errors.
    `DoesNotFit` means that the schema cannot be sent even without strictness.
    """
    try:
        # The content is the key, so a dict that the caller has changed is never found. Unlike JSON,
        # MessagePack tells NaN from null.
        content = msgspec.msgpack.encode(schema)
    except (TypeError, ValueError, OverflowError, RecursionError):
        content = b""
    if 0 < len(content) <= _LARGEST_REMEMBERED:
        slot = _slot(content, dialect, strict_dialect)
    else:
        slot = []
    if not slot:
        slot.append(_fit(schema, dialect, strict_dialect, what))
    text, strict = slot[0]
    # Each call gets its own copy, so that changing a body cannot change a later one.
    return schema if text is None else msgspec.json.decode(text), strict


@lru_cache(maxsize=1024)
def _slot(*key: object) -> list[tuple[bytes | None, bool]]:
    """A list that is empty until the result for `key` is put in it."""
    return []


def _fit(
    given: Schema, dialect: Dialect, strict_dialect: Dialect | None, what: str
) -> tuple[bytes | None, bool]:
    """The schema's JSON, or `None` if it goes as it was given."""
    try:
        plain = jsontext.checked(given, what)
        text = jsontext.encode(plain)
    except RecursionError:
        text = b""
    if not text or jsontext.is_deeper_than(text, MAX_JSON_DEPTH):
        raise ValueError(f"{what} contains itself, or nests more than {MAX_JSON_DEPTH} levels deep")
    original = msgspec.json.decode(text)
    if not isinstance(original, dict):
        raise TypeError(f"{what} is a dict, not a {type(given).__name__}")
    try:
        schema = _in_dialect(original, dialect)
    except DoesNotFit as cause:
        raise DoesNotFit(f"{what}, which has {cause}") from None
    try:
        schema = _in_dialect(schema, strict_dialect) if strict_dialect else schema
    except DoesNotFit:
        strict_dialect = None
    fitted = msgspec.json.encode(schema)
    is_plain = type(given) is dict and (plain is given or plain == given)
    return None if fitted == text and is_plain else fitted, strict_dialect is not None


def _in_dialect(schema: Schema, dialect: Dialect) -> Schema:
    if not any(msgspec.structs.astuple(dialect)):
        return schema
    from .rewriting import rewritten  # a program that sends no schema never loads it

    return rewritten(schema, dialect)
