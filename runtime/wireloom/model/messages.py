"""One turn of a conversation."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, ClassVar, Literal, Self, get_args

import msgspec

from .caching import CacheMarker, cache_marker
from .jsontext import as_builtin
from .parts import (
    File,
    InvalidToolCall,
    Json,
    NativeCall,
    Opaque,
    Part,
    ResultPart,
    Text,
    ToolCall,
    ToolResult,
)
from .serializable import Serializable

Role = Literal["system", "user", "assistant", "tool"]
# A set of classes is several times quicker to ask than `isinstance`.
_PART_TYPES = frozenset(get_args(Part))


class Message(
    msgspec.Struct, Serializable, frozen=True, omit_defaults=True, forbid_unknown_fields=True
):
    """`cache` asks the provider to cache the prompt up to and including this message.

    `opaque` is data about the whole turn, which goes back only to the provider that made it.
    """

    # Not a msgspec tag, which would also appear in saved histories.
    JSON_TYPE: ClassVar[str] = "message"

    role: Role
    parts: tuple[Part, ...]
    cache: CacheMarker = False
    opaque: Opaque | None = None

    def __post_init__(self) -> None:
        if self.role not in ROLES:
            raise ValueError(f"a message's role is one of {', '.join(ROLES)}, not {self.role!r}")
        for part in self.parts:
            if type(part) not in _PART_TYPES and not isinstance(part, Part):
                raise TypeError(f"a message cannot hold a {type(part).__name__}")
        if type(self.cache) is not bool:
            msgspec.structs.force_setattr(self, "cache", cache_marker(self.cache))

    @classmethod
    def system(cls, text: str, *, cache: CacheMarker = False) -> Message:
        if not isinstance(text, str):
            raise TypeError(f"a system message is text, not a {type(text).__name__}")
        return cls("system", (Text(text),), cache)

    @classmethod
    def user(cls, *content: str | Text | File, cache: CacheMarker = False) -> Message:
        return cls("user", _as_parts(content), cache)

    @classmethod
    def assistant(cls, *content: str | Part, cache: CacheMarker = False) -> Message:
        return cls("assistant", _as_parts(content), cache)

    @classmethod
    def tool_result(
        cls,
        call: ToolCall | InvalidToolCall | NativeCall,
        output: object,
        *,
        is_error: bool = False,
        cache: CacheMarker = False,
    ) -> Message:
        """The answer to `call`.

        `output` is text, a `File`, any value that JSON can hold, or a list of these in order.
        A list with no `File` or other part in it is one JSON array.
        """
        if isinstance(call, str):
            raise TypeError("tool_result takes the call itself, not its id")
        if isinstance(output, ResultPart):
            output = [output]
        text, is_json = "", False
        parts: tuple[ResultPart, ...] = ()
        if isinstance(output, str):
            text = output
        elif isinstance(output, list | tuple) and any(isinstance(x, ResultPart) for x in output):
            parts = tuple(map(_result_part, output))
        else:
            text, is_json = _result_json(output), True
        if isinstance(call, NativeCall):
            result = ToolResult(
                call.id, call.name, text, 0, is_error, is_json, parts, call.opaque, call.kind
            )
        else:
            result = ToolResult(call.id, call.name, text, call.position, is_error, is_json, parts)
        return cls("tool", (result,), cache)

    def to_dict(self) -> dict[str, Any]:
        return {"type": self.JSON_TYPE, **super().to_dict()}

    @classmethod
    def from_dict(cls, data: Any) -> Self:
        if isinstance(data, Mapping) and data.get("type") == cls.JSON_TYPE:
            data = {name: value for name, value in data.items() if name != "type"}
        return super().from_dict(data)

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.parts if isinstance(part, Text))


ROLES: tuple[str, ...] = get_args(Role)
_HISTORY_HINTS = {
    "dict": "; wireloom.read_messages converts a provider's own",
    "ChatResponse": "; append response.message",
    "list": "; add a list of messages with += or extend",
}


def as_history(messages: Iterable[Message]) -> list[Message]:
    """`messages` as a list, or a `TypeError` that says what to pass."""
    history = list(messages)
    for message in history:
        if not isinstance(message, Message):
            kind = type(message).__name__
            raise TypeError(
                f"a history holds Message objects, such as Message.user(), not {kind}"
                + _HISTORY_HINTS.get(kind, "")
            )
    return history


def _result_part(item: object) -> ResultPart:
    if isinstance(item, str):
        return Text(item)
    return item if isinstance(item, ResultPart) else Json(_result_json(item))


def _result_json(output: object) -> str:
    _refuse_files([output])
    value = msgspec.to_builtins(output, enc_hook=_as_json_value, str_keys=True)
    # The model reads this as text, so NaN and Infinity can stay visible. msgspec would write null.
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _refuse_files(values: Iterable[Any]) -> None:
    """JSON would hold a file as base64 text, which costs tokens and shows the model nothing."""
    for value in values:
        if isinstance(value, str | int | float | None):
            continue
        if isinstance(value, File | bytes | bytearray | memoryview):
            raise TypeError(
                f"the JSON of a tool result cannot hold {type(value).__name__} data; give a File "
                'as the result, or in a list such as ["Done.", File("image/png", data)]'
            )
        if isinstance(value, Mapping):
            _refuse_files(value.values())
        elif isinstance(value, list | tuple | set | frozenset):
            _refuse_files(value)
        elif isinstance(value, msgspec.Struct):
            _refuse_files(msgspec.structs.astuple(value))
        elif hasattr(value, "model_dump"):
            _refuse_files([value.model_dump()])
        elif hasattr(value, "__dataclass_fields__"):
            _refuse_files(getattr(value, name, None) for name in value.__dataclass_fields__)
        elif hasattr(value, "__attrs_attrs__"):
            _refuse_files(getattr(value, field.name, None) for field in value.__attrs_attrs__)


def _as_json_value(value: Any) -> object:
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json")
    # A path, or one of pydantic's URLs or secrets, which stay masked.
    if isinstance(value, PathLike) or type(value).__module__.startswith("pydantic"):
        return str(value)
    try:
        return as_builtin(value)
    except TypeError as error:
        raise TypeError(f"a tool result is text or JSON, but {error}") from None


def _as_parts(content: tuple[str | Part, ...]) -> tuple[Part, ...]:
    return tuple(Text(item) if isinstance(item, str) else item for item in content)
