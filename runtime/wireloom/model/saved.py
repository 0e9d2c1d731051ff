"""A history as versioned JSON, and back."""

import json
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import msgspec

from . import jsontext
from .errors import HistoryError
from .limits import DEFAULT_LIMITS, Limits
from .messages import Message
from .parts import arguments_object

VERSION = 2
# The levels of the format above a call's arguments or a part's opaque data.
_ENVELOPE_DEPTH = 10
# The decoder stops at Python's recursion limit. Up to this one, it does so before the stack ends.
_SAFE_RECURSION = 2000


class _Saved(msgspec.Struct, forbid_unknown_fields=True):
    wireloom_history: int
    messages: list[Message]


def dump_history(messages: Iterable[Message], *, limits: Limits = DEFAULT_LIMITS) -> str:
    """JSON that `load_history` reads. It is ASCII, so no file encoding can spoil it."""
    saved = _Saved(VERSION, list(messages))
    for message in saved.messages:
        if not isinstance(message, Message):
            raise TypeError(f"a history holds Message objects, not {type(message).__name__}")
    # `json` would search base64 for characters to escape, so it writes a mark in its place.
    mark = os.urandom(16).hex()
    files: list[str] = []

    def set_aside(data: bytes) -> str:
        files.append(msgspec.to_builtins(data))
        return mark

    try:
        document = _as_plain(saved)
        text = json.dumps(
            document,
            allow_nan=False,
            check_circular=False,
            separators=(",", ":"),
            default=set_aside,
        )
    except RecursionError:
        raise _too_deep(limits) from None
    except (TypeError, ValueError) as error:
        raise HistoryError(f"the history holds a value that JSON cannot: {error}") from None
    if not _is_sound(document, limits):
        load_history(text, limits=limits)  # what could not be loaded later is refused now
    pieces = zip(text.split(mark), [*files, ""], strict=True)
    return "".join([piece for pair in pieces for piece in pair])


def load_history(saved: str | bytes, *, limits: Limits = DEFAULT_LIMITS) -> list[Message]:
    """The messages in the text, or the UTF-8 bytes, that `dump_history` wrote."""
    if not isinstance(saved, str | bytes):
        raise TypeError(f"load_history takes JSON text or bytes, not {type(saved).__name__}")
    try:
        text = saved.removeprefix("\ufeff") if isinstance(saved, str) else saved.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise HistoryError(f"the history is not UTF-8: {error}") from None
    deepest = limits.max_json_depth + _ENVELOPE_DEPTH
    if current := _read_current(text, deepest):
        return current.messages
    if jsontext.is_deeper_than(text.encode(errors="surrogatepass"), deepest):
        raise _too_deep(limits)
    try:
        document = jsontext.loads(text)
    except ValueError as error:
        raise HistoryError(f"the history is not JSON: {error}") from None
    version = document.get("wireloom_history") if isinstance(document, dict) else None
    if type(version) is not int or version < 1:
        raise HistoryError('this is not a saved history: it has no "wireloom_history" version')
    if version > VERSION:
        raise HistoryError(
            f"the history has format version {version}, and this wireloom reads up to {VERSION}; "
            "upgrade wireloom"
        )
    try:
        if version == 1:
            for message in _objects(document.get("messages")):
                _migrate(message)
        return msgspec.convert(document, _Saved).messages
    except (msgspec.ValidationError, UnicodeError) as error:
        raise HistoryError(f"the history is not valid: {ascii(str(error))[1:-1]}") from None


def _read_current(text: str, deepest: int) -> _Saved | None:
    """A sound history of today's format, in one step. Any other takes the path that explains."""
    if sys.getrecursionlimit() <= _SAFE_RECURSION:
        with suppress(ValueError, msgspec.DecodeError, RecursionError):
            saved = msgspec.json.decode(text, type=_Saved)
            is_current = saved.wireloom_history == VERSION
            if is_current and not jsontext.nests_past(_as_plain(saved), deepest):
                return saved
    return None


def _is_sound(document: Any, limits: Limits) -> bool:
    """Whether it passes the checks of loading as it is, which spares reading its JSON back."""
    try:
        msgspec.convert(document, _Saved)
    except (msgspec.ValidationError, UnicodeError):
        return False
    return not jsontext.nests_past(document, limits.max_json_depth + _ENVELOPE_DEPTH)


def _as_plain(saved: _Saved) -> Any:
    return msgspec.to_builtins(saved, builtin_types=(bytes,))


def _migrate(message: dict[str, Any]) -> None:
    """Give the right type to values that format 1 held as the caller had passed them."""
    if "cache" in message:
        message["cache"] = bool(message["cache"])
    for part in _objects(message.get("parts")):
        kind = part.get("part")
        if "is_error" in part:
            part["is_error"] = bool(part["is_error"])
        if part.get("position", 0) is None:
            part["position"] = 0
        if part.get("text", "") is None:
            part["text"] = ""
        elif kind == "tool_result" and not isinstance(part.get("text", ""), str):
            part["text"] = jsontext.dumps(part["text"])
        if kind == "tool_call" and not isinstance(arguments := part.get("arguments", {}), dict):
            try:
                part["arguments"] = arguments_object(arguments)
            except ValueError:
                del part["arguments"]
                raw = arguments if isinstance(arguments, str) else jsontext.dumps(arguments)
                part.update(part="invalid_tool_call", raw_arguments=raw)


def _objects(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _too_deep(limits: Limits) -> Exception:
    return limits.exceeded("max_json_depth", "the history's nesting")
