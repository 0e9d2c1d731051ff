"""Works out what a module must say itself, given what its parent's module says."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypeVar

from msgspec.structs import replace

from ..ir.data import Reference
from ..ir.expressions import CallPiece, Entry, Expression, Inherited, constant
from ..ir.module import Component, Handler, Method, Module, Setting, Template
from ..ir.steps import RunInherited
from ..ir.tree import Origin, Tree, find, rewrite
from ..ir.types import JSON, Field, Record, Union, declared_in
from .align import align
from .overrides import cancellation, override
from .split import split

T = TypeVar("T")

# Settings that a module leaves out when they have this value.
_SWITCHES = {"reports_are_whole": False, "inline_calls": None}


@dataclass(frozen=True)
class OwnRecord:
    """With a `parent`, it is a subclass of that record, so that inherited methods accept it."""

    record: Record
    parent: Record | None
    fields: tuple[Field, ...]

    def needs_wire_name(self, own: Field) -> bool:
        """A subclass keeps the wire name of a field unless it gives another."""
        inherited = (f for f in self.parent.fields if f.name == own.name) if self.parent else ()
        return any(each.wire_name != each.name for each in (own, *inherited))


@dataclass(frozen=True)
class OwnComponent:
    """Each setting comes with the parent's value, if there is one."""

    component: Component
    parent: Component | None
    settings: list[tuple[Setting, Expression | None]]
    handlers: list[Handler]
    methods: list[Method]


@dataclass(eq=False)
class Placed:
    """A module as one file of a package.

    `module` is all that its classes do, inherited or not. `types` and `components` are what the
    file itself defines, and `files` tells which file defines each class.
    """

    module: Module
    file: str
    parent: Placed | None
    # The components as they were checked, before their methods were split.
    checked: tuple[Component, ...]
    files: dict[str, str] = field(default_factory=dict)
    types: list[OwnRecord | Union] = field(default_factory=list)
    components: list[OwnComponent] = field(default_factory=list)

    def changes_signatures(self) -> bool:
        """Whether it gives an inherited method or attribute another type."""
        for own in self.components:
            before = _signatures(own.parent) if own.parent else {}
            if any(before.get(name, s) != s for name, s in _signatures(own.component).items()):
                return True
        return False

    def lineage(self) -> list[Placed]:
        """Its oldest ancestor first, and itself last."""
        return [*(self.parent.lineage() if self.parent else ()), self]


def _signatures(component: Component) -> dict[str, object]:
    methods = {method.name: method.parameters for method in component.methods}
    return {**methods, **{setting.name: setting.type for setting in component.settings}}


def place(module: Module, file: str, parent: Placed | None) -> Placed:
    if parent and not _can_subclass(module, parent.module):
        parent = None
    # A class that a child removes is still named where the child cancels a rule about it.
    placed = Placed(module, file, parent, module.components, dict(parent.files) if parent else {})
    types = _place_types(placed)
    components = tuple(_place_component(placed, each) for each in module.components)
    provider = _located(module.provider, placed.files)
    placed.module = replace(module, types=types, components=components, provider=provider)
    return placed


def _can_subclass(module: Module, parent: Module) -> bool:
    """A record cannot become a union, or lose or move its tag, by being subclassed."""
    inherited = {declared.name: _kind(declared) for declared in parent.types}
    return all(inherited.get(each.name, _kind(each)) == _kind(each) for each in module.types)


def _kind(declared: Record | Union) -> object:
    return (declared.tag_field, declared.is_signal) if isinstance(declared, Record) else Union


def _place_types(placed: Placed) -> tuple[Record | Union, ...]:
    parent = placed.parent
    inherited = {each.name: each for each in parent.module.types} if parent else {}
    types = tuple(_with_removed_fields(t, inherited.get(t.name)) for t in placed.module.types)
    changed = {each.name for each in types if each != inherited.get(each.name)}
    held = {t.name: declared_in(t) for t in types if changed and t.name not in changed}
    while more := {name for name in held.keys() - changed if held[name] & changed}:
        changed |= more
    for declared in types:
        is_own = parent is None or declared.name in changed
        placed.files[declared.name] = (
            parent.files[declared.name] if parent and not is_own else placed.file
        )
        if is_own and isinstance(declared, Union):
            placed.types.append(declared)
        elif is_own and isinstance(declared, Record):
            old = inherited.get(declared.name)
            old = old if isinstance(old, Record) else None
            same = old.fields if old else ()
            fields = (f for f in declared.fields if f not in same or declared_in(f) & changed)
            placed.types.append(OwnRecord(declared, old, tuple(fields)))
    return types


def _with_removed_fields(new: Record | Union, old: Record | Union | None) -> Record | Union:
    """A subclass cannot drop a field, so it gives it a name that no wire sends."""
    if not (isinstance(new, Record) and isinstance(old, Record)):
        return new
    fields = {f.name: Field(f.name, JSON, f"(removed {f.name})") for f in old.fields}
    fields |= {each.name: each for each in new.fields}
    return replace(new, fields=tuple(fields.values()), keeps_raw=new.keeps_raw or old.keeps_raw)


def _place_component(placed: Placed, component: Component) -> Component:
    parent = placed.parent
    candidates = parent.module.components if parent else ()
    old = next((each for each in candidates if each.name == component.name), None)
    inherited = {method.name: method for method in old.methods} if old else {}
    if parent and any(each is component for each in parent.checked):
        methods = inherited
    else:
        methods = align(split(component.methods, inherited), inherited)
    settings = _located(component.settings, placed.files)
    component = replace(component, settings=settings, methods=tuple(methods.values()))
    before = {setting.name: setting for setting in old.settings} if old else {}
    own = OwnComponent(
        component,
        old,
        [
            (setting, before[setting.name].value if setting.name in before else None)
            for setting in (*settings, *_resets(before.keys() - {s.name for s in settings}))
            if setting != before.get(setting.name)
        ],
        [handler for handler in component.handlers if not old or handler not in old.handlers],
        list(_own_methods(methods, inherited, _older_methods(parent, component.name))),
    )
    is_same = old and old.classifier == component.classifier
    if parent and is_same and not (own.settings or own.handlers or own.methods):
        placed.files[component.name] = parent.files[component.name]
    else:
        placed.files[component.name] = placed.file
        placed.components.append(own)
    return component


def _resets(removed: set[str]) -> list[Setting]:
    """A subclass inherits what it does not mention, so it must say which switches are off."""
    return [Setting(name, constant(off)) for name, off in _SWITCHES.items() if name in removed]


def _own_methods(
    methods: Mapping[str, Method], inherited: Mapping[str, Method], older: Iterator[Method]
) -> Iterator[Method]:
    for name, method in methods.items():
        if method != inherited.get(name):
            own = override(method, inherited.get(name))
            adds_nothing = (
                own.value == Inherited()
                if isinstance(own, Template)
                else own.steps == (RunInherited(),)
            )
            if not adds_nothing:
                yield own
    if removed := tuple(old for name, old in inherited.items() if name not in methods):
        origins = find(Origin, tuple(methods.values()))
        notes = tuple(note for origin in origins for note in origin.notes)
        # Through `super()`, an older ancestor's method may call a piece that the parent's does not.
        uncalled = _pieces_called_by(removed)
        kept = (method for method in older if uncalled and method.name in methods)
        uncalled = uncalled - _pieces_called_by(tuple(kept))
        called = (old for old in removed if old.name not in uncalled)
        yield from filter(None, (cancellation(old, notes) for old in called))


def _pieces_called_by(methods: tuple[Method, ...]) -> set[str]:
    return {piece.name for piece in find(CallPiece, methods)}


def _older_methods(parent: Placed | None, component: str) -> Iterator[Method]:
    """The component's methods in the ancestors of `parent`."""
    for ancestor in parent.lineage()[:-1] if parent else ():
        for each in ancestor.module.components:
            yield from each.methods if each.name == component else ()


def _located(tree: T, files: Mapping[str, str]) -> T:
    """Each reference names its file, so that it differs from the parent's if its class does."""

    def locate(node: Tree) -> Tree | None:
        if isinstance(node, Entry) and not _holds_a_reference(node):
            return node  # as in the long tables, which need no copy
        return replace(node, file=files[node.name]) if isinstance(node, Reference) else None

    return rewrite(tree, locate)


@lru_cache(maxsize=4096)
def _holds_a_reference(entry: Entry) -> bool:
    return any(find(Reference, entry))
