"""Turns the parts of a spec that hold no expression into settings for the runtime's classes."""

from functools import cache, lru_cache
from typing import Any

import msgspec
from msgspec import inspect

from ..ir.data import Instance, Table
from ..ir.expressions import Entry, Expression, Key, constant
from ..spec.nodes import Node
from .scope import origin_of


def instance(kind: type[msgspec.Struct], node: Node, **more: Expression | None) -> Instance:
    """The keys of `node` are fields of `kind`. So are those of `more`, which replace them."""
    fields = _field_types(kind)
    entries = [Entry(name, value) for name, value in more.items() if value is not None]
    for name, given in node.fields.items():
        if name not in more:
            entries.append(_entry(kind, name, given))
    # In the class's order, so that the order of a parent's keys never shows in a child's code.
    order = list(fields)
    return Instance(kind.__name__, tuple(sorted(entries, key=lambda e: order.index(e.key or ""))))


@lru_cache(maxsize=4096)  # children share most of these nodes with their parents
def _entry(kind: type[msgspec.Struct], name: str, node: Node) -> Entry:
    return Entry(name, setting(node, _type_info(kind, name)), origin_of(node))


@cache
def _field_types(kind: type[msgspec.Struct]) -> dict[str, Any]:
    return {field.name: field.type for field in msgspec.structs.fields(kind)}


@cache
def _type_info(kind: type[msgspec.Struct], name: str) -> inspect.Type:
    return inspect.type_info(_field_types(kind)[name])


def optional_instance(kind: type[msgspec.Struct], node: Node) -> Instance | None:
    return instance(kind, node) if node.fields else None


def setting(node: Node, expected: inspect.Type | None = None) -> Expression:
    """Where the runtime expects a tuple, a spec may give one value alone."""
    if isinstance(expected, inspect.VarTupleType) or isinstance(node.value, list):
        return Key(tuple(map(setting, node.elements)))
    if not isinstance(node.value, dict):
        return constant(node.value)
    inner = expected.value_type if isinstance(expected, inspect.DictType) else None
    return Table(
        tuple(
            Entry(key, setting(item, inner), origin_of(item)) for key, item in node.fields.items()
        )
    )
