"""JSON text as providers really send it: deep, or with halves of surrogate pairs."""

import gc
import json
from collections.abc import Mapping
from itertools import accumulate
from typing import Any, NoReturn

import msgspec

_PIECE_BYTES = 32 * 1024
_DEPTH_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'[]{}"'))


def loads(data: bytes | str) -> Any:
    """Decode JSON, or raise `ValueError`."""
    try:
        try:
            return msgspec.json.decode(data)
        except (msgspec.DecodeError, UnicodeError):
            # msgspec refuses half a surrogate pair, which is valid JSON.
            text = data if isinstance(data, str) else data.decode()
            return json.loads(text, parse_constant=_refuse_constant, parse_float=_finite)
    except RecursionError:
        raise ValueError("the JSON is nested too deeply") from None


def dumps(value: object) -> str:
    return encode(value).decode()


def encode(value: object) -> bytes:
    try:
        return msgspec.json.encode(value)
    except UnicodeEncodeError:  # half a surrogate pair, as in a file name that is not UTF-8
        return msgspec.json.encode(mend(value))


def checked(value: Any, what: str) -> Any:
    """A caller's `value` in a form that encodes faithfully, or an error that names `what`."""
    try:
        # msgspec writes NaN and infinity as null, so JSON with no null needs no closer look.
        if b"null" not in msgspec.json.encode(value):
            return value
    except (TypeError, UnicodeError):
        pass
    try:
        value = msgspec.to_builtins(value, enc_hook=as_builtin)
        json.dumps(value, allow_nan=False)
    except TypeError as error:
        raise TypeError(f"{what} cannot be sent: {error}") from None
    except ValueError:
        raise ValueError(f"{what} cannot be sent: JSON has no NaN or infinity") from None
    return value


def as_builtin(value: Any) -> Any:
    """msgspec's `enc_hook` for common values that it does not know, such as numpy's."""
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    for builtin in (float, int, str):
        if isinstance(value, builtin):
            return builtin(value)
    raise TypeError(f"a {type(value).__name__} has no JSON form")


def is_deeper_than(data: bytes, limit: int) -> bool:
    """Whether JSON text nests past `limit`, found in linear time without decoding it."""
    if len(data) <= 2 * limit:
        return False  # no whole value this short does
    # `replace` finds a byte several times faster than `count` does, but it copies the rest.
    openings = start = 0
    while openings <= limit:
        if start >= len(data):
            return False
        piece = data[start : start + _PIECE_BYTES]
        openings += len(piece) - len(piece.replace(b"{", b"").replace(b"[", b""))
        start += _PIECE_BYTES
    unescaped = data.replace(b"\\\\", b"").replace(b'\\"', b"") if b"\\" in data else data
    marks = unescaped.translate(_DEPTH_STEPS, _NOT_STRUCTURE).replace(b'""', b"")
    steps = b"".join(marks.split(b'"')[::2])
    return any(map(limit.__lt__, accumulate(memoryview(steps).cast("b"))))


def nests_past(value: object, limit: int) -> bool:
    """`is_deeper_than` for JSON that is already decoded, and so holds only built-in types."""
    level = [value]
    for _ in range(limit):
        # This lists the items of all the containers in one call, at the speed of C.
        if not (level := gc.get_referents(*level)):
            return False
    return any(isinstance(item, dict | list | tuple) for item in level)


def mend(value: Any) -> Any:
    """`value` with surrogate pairs joined and lone halves replaced, so that it can be encoded."""
    if isinstance(value, str):
        return value if value.isascii() else mend_text(value)
    if not isinstance(value, (dict, list)) or _can_be_encoded(value):
        return value
    return _mend_inside(value)


def _can_be_encoded(value: object) -> bool:
    try:
        msgspec.json.encode(value)
    except (TypeError, ValueError):
        return False
    return True


def _mend_inside(value: Any) -> Any:
    if isinstance(value, dict):
        return dict(zip(map(_mend_inside, value), map(_mend_inside, value.values()), strict=True))
    if isinstance(value, list):
        return list(map(_mend_inside, value))
    return mend_text(value) if isinstance(value, str) else value


def has_surrogate(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return True
    return False


def mend_text(text: str) -> str:
    if text.isascii() or not has_surrogate(text):
        return text
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


class SurrogateJoiner(msgspec.Struct, gc=False):
    """Holds back the first half of a pair until the next delta brings the second."""

    held: str = ""

    def feed(self, text: str) -> str:
        if text.isascii() and not self.held:
            return text
        text, self.held = self.held + text, ""
        if "\ud800" <= text[-1:] <= "\udbff":
            text, self.held = text[:-1], text[-1]
        return mend_text(text)

    def flush(self) -> str:
        text, self.held = self.held, ""
        return mend_text(text)


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON number")


def _finite(digits: str) -> float:
    number = float(digits)
    if abs(number) == float("inf"):
        raise ValueError("a number is out of range")
    return number
