"""The names that generated code gives to what a spec declares, and those that it keeps for itself."""

import builtins
import keyword
import re
from collections.abc import Iterable
from functools import lru_cache

IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,99}")
IMPORTED = ("kit", "msgspec", "Any", "Sequence")
BUILTINS = ("str", "int", "float", "bool", "list", "dict", "isinstance", "enumerate", "frozenset")
MODULE_LEVEL = (*IMPORTED, "annotations", "Adapter", "Encoder", "PROVIDER", *dir(builtins))
RESERVED_LOCALS = (*IMPORTED, *BUILTINS, "len", "self", "out", "options", "current", "whole")
# A spec may use these, but its variable gets another name in the code.
_RENAMED_LOCALS = ("super", "getattr", "operator")


def words(text: str) -> list[str]:
    return re.findall(r"[A-Z]+(?![a-z])[0-9]*|[A-Z]?[a-z0-9]+", text)


def pascal(text: str) -> str:
    return "".join(word.capitalize() for word in words(text))


@lru_cache(maxsize=4096)
def snake(text: str) -> str:
    return "_".join(word.lower() for word in words(text))


class UniqueNames:
    """Hands out each name once, by numbering those that are taken."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(taken)

    def fresh(self, wanted: str) -> str:
        name, number = wanted, 1
        while name in self._taken:
            number += 1
            name = f"{wanted}_{number}"
        self._taken.add(name)
        return name


class Locals(UniqueNames):
    """The variables of one method. Each is assigned once, so that each has one type."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        super().__init__((*RESERVED_LOCALS, *_RENAMED_LOCALS, *keyword.kwlist, *taken))

    def fresh(self, wanted: str) -> str:
        name = snake(wanted)
        return super().fresh(name if name[:1].isalpha() else "value")
