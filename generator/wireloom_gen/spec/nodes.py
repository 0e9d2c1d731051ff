"""A YAML value that remembers where it was written."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from msgspec import Struct

from ..problems import Position


class Quirk(Struct, frozen=True):
    name: str
    why: str
    # The spec that declares it, and the one that switches it on.
    declared_in: str
    applied_in: str | None
    node: Node


class Node(Struct, frozen=True, eq=False, gc=False):
    """`value` is a scalar, a list of nodes, or a mapping from strings to nodes."""

    value: Any
    position: Position
    key_position: Position
    # The quirk that wrote this value, and each key that a quirk removed from it.
    quirk: Quirk | None = None
    trimmed_by: tuple[tuple[str, Quirk], ...] = ()

    @property
    def fields(self) -> dict[str, Node]:
        return self.value if isinstance(self.value, dict) else {}

    @property
    def elements(self) -> list[Node]:
        """A list's items; a single value stands for a list of one."""
        if isinstance(self.value, list):
            return self.value
        return [] if self.value is None else [self]

    def __contains__(self, key: str) -> bool:
        return isinstance(self.value, dict) and key in self.value

    def __getitem__(self, key: str) -> Node:
        """The value at `key`, or a null that is placed at this node."""
        if isinstance(self.value, dict) and key in self.value:
            found: Node = self.value[key]
            return found
        return Node(None, self.key_position, self.key_position)

    def plain(self) -> Any:
        if isinstance(self.value, dict):
            return {key: node.plain() for key, node in self.value.items()}
        if isinstance(self.value, list):
            return [node.plain() for node in self.value]
        return self.value

    def strings(self) -> tuple[str, ...]:
        return tuple(str(node.value) for node in self.elements)

    def describe(self) -> str:
        if isinstance(self.value, dict | list):
            return "a mapping" if isinstance(self.value, dict) else "a list"
        return "nothing" if self.value is None else repr(self.value)[:80]


@lru_cache(maxsize=4096)
def text_of(node: Node) -> str:
    """Every key and value in `node`. A name that is not in this text is not read there."""
    inner = node.value if isinstance(node.value, list) else node.fields.values()
    texts = (text_of(n) if isinstance(n.value, dict | list) else str(n.value) for n in inner)
    return " ".join((*node.fields, *texts)) if inner else str(node.value)
