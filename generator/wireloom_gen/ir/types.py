"""The types of the spec language, and the records that a spec declares."""

from __future__ import annotations

from collections.abc import Hashable
from functools import lru_cache

from msgspec import Struct

from .tree import NOWHERE, Origin, Tree, find

PRIMITIVES = ("str", "int", "float", "bool", "object", "json")


class ListOf(Tree, frozen=True):
    item: Type


class Declared(Tree, frozen=True):
    """A record or a union of the spec, by name."""

    name: str


class Provided(Tree, frozen=True):
    """A class of the runtime, by name."""

    name: str


Atom = str | ListOf | Declared | Provided


class Type(Struct, frozen=True, cache_hash=True, gc=False):
    """A value of one of `atoms`, or null if `optional`.

    It is no `Tree`, because nearly every node has one and few searches need to look inside.
    """

    atoms: tuple[Atom, ...]
    optional: bool = False

    @property
    def only(self) -> Atom | None:
        return self.atoms[0] if len(self.atoms) == 1 else None

    def required(self) -> Type:
        return Type(self.atoms)

    def nullable(self, optional: bool = True) -> Type:
        return Type(self.atoms, self.optional or optional)

    def __str__(self) -> str:
        names = " | ".join(map(_label, self.atoms))
        return names + "?" * self.optional if names else "null"


NULL = Type((), True)
STR, INT, FLOAT, BOOL, OBJECT = (Type((name,)) for name in PRIMITIVES[:5])
JSON = Type(("json",), True)
JSON_LIST = Type((ListOf(JSON),))


class Field(Tree, frozen=True):
    name: str
    type: Type
    wire_name: str
    # A value of the wrong shape is read as null.
    lenient: bool = False
    # The keys that hold the text, if an object comes instead.
    text_in: tuple[str, ...] = ()
    origin: Origin = NOWHERE


class Record(Tree, frozen=True):
    """A JSON object. A variant of a union has a `tag_field`; the catch-all variant has no `tag`."""

    name: str
    fields: tuple[Field, ...] = ()
    tag_field: str | None = None
    tag: str | None = None
    # Some rule reads the whole JSON object, with its undeclared fields.
    keeps_raw: bool = False
    # It stands for a frame that a frame rule matched, and has no fields of its own.
    is_signal: bool = False


class Union(Tree, frozen=True):
    name: str
    variants: tuple[Declared, ...]


@lru_cache(maxsize=4096)  # children share most types with their parents
def declared_in(root: Hashable) -> frozenset[str]:
    """The names of the records and unions that `root` mentions, in its types too."""
    names = frozenset(each.name for each in find(Declared, root))
    return names.union(*(declared_in(each.atoms) for each in find(Type, root)))


def json_kind(atom: Atom) -> str:
    if isinstance(atom, str):
        return atom
    return "list" if isinstance(atom, ListOf) else "object"


def _label(atom: Atom) -> str:
    if isinstance(atom, ListOf):
        return f"list[{atom.item}]"
    return atom if isinstance(atom, str) else atom.name
