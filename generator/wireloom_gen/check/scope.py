"""Checked expressions, and the names that an expression can see."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from ..ir import flow
from ..ir.expressions import NOTHING, Expression, Member, Option, Path, State, Variable
from ..ir.tree import Note, Origin
from ..ir.types import BOOL, STR, Declared, Record, Type
from ..spec.nodes import Node, Quirk, text_of

# The type of something that has already been reported, and that no check complains of again.
BROKEN = Type(("(broken)",))


class Value(Struct, frozen=True):
    """An expression, and its type at the place where it stands."""

    expression: Expression
    type: Type

    @property
    def nullable(self) -> bool:
        return self.type.optional

    @property
    def is_broken(self) -> bool:
        return self.type.atoms == BROKEN.atoms


BROKEN_VALUE = Value(NOTHING, BROKEN)


class Scope(Struct, frozen=True):
    names: Mapping[str, Path] = {}
    known: flow.Known = flow.Known()
    # Inside a case of `match`, the variable that stands for the subject.
    narrowed: Mapping[Expression, Variable] = {}
    # The innermost record, which a terminal keeps.
    record: Variable | None = None

    def bind(self, names: Mapping[str, Path]) -> Scope:
        return replace(self, names={**self.names, **names})

    def knowing(self, known: flow.Known) -> Scope:
        return replace(self, known=self.known | known)

    def narrow(self, subject: Expression, variable: Variable) -> Scope:
        return replace(self, narrowed={**self.narrowed, subject: variable})

    def read(self, path: Path, owner_is_nullable: bool = False) -> Value:
        path = self.narrowed.get(path, path)
        optional = (path.type.optional or owner_is_nullable) and path not in self.known
        return Value(path, Type(path.type.atoms, optional))


def holder(name: str, record: Record) -> Variable:
    return Variable(name, Type((Declared(record.name),)))


def fields_of(owner: Expression, record: Record) -> dict[str, Path]:
    """Each field of the record in `owner`, by its own name."""
    return {each.name: Member(each.name, each.type, owner) for each in record.fields}


def option_paths(options: Node) -> dict[str, Option | State]:
    """The spec's options, by the names that expressions use."""
    flags = {name: isinstance(node["default"].value, bool) for name, node in options.fields.items()}
    return {
        f"options.{n}": Option(n, BOOL if flag else STR.nullable()) for n, flag in flags.items()
    }


def named_in(paths: Iterable[Path], *nodes: Node) -> tuple[Path, ...]:
    """The paths that `nodes` may read. Adding or removing any other cannot change their meaning."""
    text = " ".join(map(text_of, nodes))
    return tuple([path for path in paths if path.name in text])


def either(types: Iterable[Type], optional: bool) -> Type:
    atoms = tuple(dict.fromkeys(atom for type_ in types for atom in type_.atoms))
    return Type(BROKEN.atoms if BROKEN.only in atoms else atoms, optional)


def expressions(values: Iterable[Value]) -> tuple[Expression, ...]:
    return tuple(value.expression for value in values)


def origin_of(node: Node, label: str = "", *also: Node) -> Origin:
    """Where `node` stands, with the notes of the quirks that wrote or trimmed it or `also`."""
    written, trimmed = [], []
    for each in (node, *also):
        if each.quirk:
            written.append(_note(each.quirk))
        for key, quirk in each.trimmed_by:
            trimmed.append(_note(quirk, key))
    at = node.key_position
    return Origin(at.file, at.line, at.column, label, (*written, *trimmed))


def _note(quirk: Quirk, removes: str | None = None) -> Note:
    return Note(quirk.name, quirk.why, quirk.applied_in, removes)
