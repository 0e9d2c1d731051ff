"""Expressions, and the templates that build JSON from them. Every one is safe on nulls."""

from __future__ import annotations

from .tree import NOWHERE, Origin, Tree
from .types import BOOL, FLOAT, INT, JSON, NULL, STR, Type


class Expression(Tree, frozen=True):
    pass


class Constant(Expression, frozen=True):
    """`type` keeps 1, 1.0 and true apart, which Python takes to be equal."""

    value: str | bytes | int | float | bool | None
    type: Type


_TYPES = {str: STR, bytes: STR, int: INT, float: FLOAT, bool: BOOL, type(None): NULL}


def constant(value: str | bytes | int | float | bool | None) -> Constant:
    return Constant(value, _TYPES[type(value)])


NOTHING = constant(None)


class Symbol(Expression, frozen=True):
    """Something that the runtime exports to generated code."""

    name: str


class Path(Expression, frozen=True):
    """A place that holds a value of `type`. A test of it tells later code that it is not null."""

    name: str
    type: Type


class Variable(Path, frozen=True):
    """A parameter, the item of a loop, or the subject of a `match`."""


class State(Path, frozen=True):
    """Something that an adapter remembers between frames."""


class Option(Path, frozen=True):
    """An option of the spec: a flag if `type` is `BOOL`, else text."""


class Member(Path, frozen=True):
    """A field of a record. It is null if `owner` is."""

    owner: Expression


class Lookup(Member, frozen=True):
    """A member of a JSON object that has no declared fields."""


class Or(Expression, frozen=True):
    """The first operand that is not null, false, zero or empty; else the last."""

    operands: tuple[Expression, ...]


class And(Expression, frozen=True):
    operands: tuple[Expression, ...]


class Not(Expression, frozen=True):
    operand: Expression


class Equal(Expression, frozen=True):
    left: Expression
    right: Expression
    negated: bool = False


class Among(Expression, frozen=True):
    value: Expression
    choices: tuple[Expression, ...]
    negated: bool = False


class Relation(Expression, frozen=True):
    """`name` is lt, le, gt, ge or contains. It is false if either side is null."""

    name: str
    left: Expression
    right: Expression


class Sum(Expression, frozen=True):
    """Nulls are skipped. Numbers that are all null give null, and texts give ""."""

    terms: tuple[Expression, ...]
    of_text: bool


class Difference(Expression, frozen=True):
    """Null if `left` is. A null `right` counts as 0."""

    left: Expression
    right: Expression


class Conditional(Expression, frozen=True):
    test: Expression
    then: Expression
    otherwise: Expression = NOTHING


class First(Expression, frozen=True):
    """The first value that is not null."""

    values: tuple[Expression, ...]


class Length(Expression, frozen=True):
    value: Expression


class Call(Expression, frozen=True):
    """A function of the runtime or, with `receiver`, a method of the running object or its part.

    With `null_gives_null`, it is not called when its first argument is null.
    """

    name: str
    arguments: tuple[Expression, ...]
    type: Type = JSON
    receiver: tuple[str, ...] | None = None
    null_gives_null: bool = False


class CallPiece(Call, frozen=True):
    """A call of a method that was split from the template in which it stands."""


class Key(Expression, frozen=True):
    """Several values that together identify a part."""

    values: tuple[Expression, ...]


class Items(Expression, frozen=True):
    """A list. If `spliced`, nulls are left out, inner lists are spliced in, and empty is null."""

    items: tuple[Expression, ...]
    spliced: bool = False


class Entry(Tree, frozen=True):
    """With no `key`, the members of `value` are merged in."""

    key: str | None
    value: Expression
    origin: Origin = NOWHERE


class Object(Expression, frozen=True):
    """A JSON object. If it `drops_nulls`, they are left out, and it is null once it is empty.

    `origin` has the notes of the quirks that removed entries from it.
    """

    entries: tuple[Entry, ...]
    drops_nulls: bool = False
    origin: Origin = NOWHERE


class Choose(Expression, frozen=True):
    """The case for `subject`. Null gives null, and a value with no case is refused as `what`."""

    what: str
    subject: Expression
    cases: tuple[Entry, ...]
    # The request's settings that `subject` reads, without which it may have a case.
    settings: tuple[str, ...] = ()


class Repeat(Expression, frozen=True):
    """A list of `value` for each `item` of `items`, without the nulls. It is null if it is empty."""

    item: Variable
    items: Expression
    value: Expression


class Changed(Expression, frozen=True):
    """The object `base` with these entries set. Nulls are left out, and empty is null."""

    base: Expression
    entries: tuple[Entry, ...]


class Inherited(Expression, frozen=True):
    """What the parent's method of the same name gives."""
