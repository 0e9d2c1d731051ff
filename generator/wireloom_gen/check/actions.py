"""Checks the steps of a rule that do something: actions, `meta`, `set` and `run`."""

import ast
from dataclasses import dataclass, field

from msgspec.structs import replace

from ..ir import expressions as ir
from ..ir.steps import Act, Argument, Assign, Run, Steps
from ..ir.types import JSON, OBJECT, STR, Declared, Type
from ..problems import Position
from ..spec.actions import META, Action, Parameter, Takes
from ..spec.forms import Choice, Scalar
from ..spec.nodes import Node
from .context import OUT, Context
from .expressions import ExpressionChecker, literal
from .functions import KEY
from .scope import BROKEN_VALUE, Scope, Value, expressions, origin_of

# What a state of each type starts with, and falls back to when it is set to null.
ZERO: dict[object, str | int | bool] = {"bool": False, "int": 0, "str": ""}

# These go by position, which is cheaper. Others would be hard to follow without their names.
_BY_POSITION = ("add", "kind", "key", "id", "reason", "error", "counts")


@dataclass
class Effects:
    """What one rule does, for the checks that span rules."""

    actions: set[str] = field(default_factory=set)
    runs: dict[str, Position] = field(default_factory=dict)


class ActionChecker:
    def __init__(self, context: Context) -> None:
        self.effects = Effects()
        self._context = context
        self._problems = context.problems

    def expression(self, node: Node) -> ExpressionChecker:
        return ExpressionChecker(node, self._context, self._context.dialect.functions)

    def check(self, name: str, node: Node, scope: Scope) -> Steps:
        self.effects.actions.add(name)
        if name == "meta":
            return self._meta(node, scope)
        if name == "set":
            return self._set(node, scope)
        if name == "run":
            return self._run(node, scope)
        return (self._act(name, self._context.dialect.actions[name], node, scope),)

    def _act(self, name: str, action: Action, node: Node, scope: Scope) -> Act:
        given = node.fields if isinstance(node.value, dict) else {action.bare or "": node}
        if action.needs_key and "key" not in given:
            self._problems.add(
                node.key_position,
                f"this `{name}` part has no identity",
                "`key:` with a field, a list of fields, `current` or `whole`",
                "add `key: current` if the wire does not say which part a delta belongs to",
            )
        if (
            name == "native"
            and action.needs_key
            and "kind" not in given
            and given.keys() != {"key", "add"}
        ):
            allowed = "`kind`, unless the action only adds a fragment"
            self._problems.add(node.key_position, "this block has no `kind`", allowed, "add one")
        if len({given[key].position.file for key in given.keys() & {"add", "so_far"}}) > 1:
            found = "`add` and `so_far` come from different specs, and could give the text twice"
            fix = "set the parent's to null, or use the same key as the parent"
            self._problems.add(given["add"].key_position, found, "one of the two", fix)
        arguments = [Argument("out", OUT)] if action.emits else []
        content, is_certain, by_position = [], False, True
        for key, parameter in action.parameters.items():
            label = name if given.get(key) is node else key
            value = self._argument(name, label, parameter, given.get(key), scope)
            by_position = by_position and value is not None and key in _BY_POSITION
            if value is not None:
                arguments.append(Argument(key, value.expression, by_position))
                content += [key] * parameter.is_content
                is_certain |= parameter.is_content and not value.nullable
        if "source" in given:  # the number 0 is content too, which no test of truth would show
            content = []
        if action.keeps_record and scope.record:
            arguments.append(Argument("record", scope.record, by_position=False))
        return Act(
            tuple(action.method.split(".")),
            tuple(arguments),
            () if is_certain and action.takes_empty else tuple(content),
            action.tolerant,
            origin_of(node, name, *node.fields.values()),
        )

    def _argument(
        self, action: str, label: str, parameter: Parameter, node: Node | None, scope: Scope
    ) -> Value | None:
        """`None` where the method's own default applies."""
        if node is None:
            return None
        match parameter.takes:
            case Takes.KEY:
                return None if node.value == "current" else self._key(node, scope)
            case Takes.KEPT:
                return self._kept(action, node, scope)
            case Takes.COUNTS:
                return self._counts(node, scope)
            case str() as types:
                wanted = self._context.declarations.parse(replace(node, value=types))
                return self._typed(node, scope, wanted.required(), f"`{label}`")
            case Scalar() | Choice():
                return literal(node.value)
        return Value(ir.Key(tuple(map(ir.constant, node.strings()))), JSON.required())

    def _typed(self, node: Node, scope: Scope, wanted: Type, what: str) -> Value:
        checker = self.expression(node)
        return checker.expect(checker.tree, scope, wanted, what)

    def _key(self, node: Node, scope: Scope) -> Value:
        if node.value == "whole":
            return Value(ir.Symbol("WHOLE"), KEY)
        values = [self._typed(item, scope, KEY, "a key") for item in node.elements]
        return values[0] if len(values) == 1 else Value(ir.Key(expressions(values)), KEY)

    def _kept(self, action: str, node: Node, scope: Scope) -> Value:
        kept = self._context.kept.setdefault(action, set())
        if not isinstance(node.value, dict):
            kept.add("*")
            return self._typed(node, scope, OBJECT, "`keep`")
        kept.update(node.fields)
        values = {k: self._typed(v, scope, JSON, f"`{k}`") for k, v in node.fields.items()}
        data: ir.Expression = ir.Object(tuple(ir.Entry(k, v.expression) for k, v in values.items()))
        if any(value.nullable for value in values.values()):
            data = ir.Call("present", (data,), OBJECT)
        return Value(data, OBJECT)

    def _counts(self, node: Node, scope: Scope) -> Value:
        if record := self._context.usage:
            # An event whose `type` is already another event's is a copy of that record.
            event = scope.record and self._context.declarations.record(scope.record.type.only)
            if node.value == "event" and event and event.fields == record.fields:
                record = event
            return self._typed(node, scope, Type((Declared(record.name),)), "`usage`")
        if "usage" not in self._context.tree:
            found = "counts are reported but never computed"
            self._problems.add(node.key_position, found, "a top-level `usage`", "add one")
        return BROKEN_VALUE

    def _meta(self, node: Node, scope: Scope) -> Steps:
        steps = []
        for key, given in node.fields.items():
            target = ir.State(META[key][0], STR.nullable())
            value = self._typed(given, scope, STR, f"`{key}`").expression
            steps.append(Assign(target, ir.Or((value, target)), origin_of(node, "meta", given)))
        return tuple(steps)

    def _set(self, node: Node, scope: Scope) -> Steps:
        steps, states = [], self._context.state
        for name, given in node.fields.items():
            if name not in states:
                fix = "declare it under `state`"
                self._problems.unknown(given.key_position, "state", name, states, fix)
                continue
            target = states[name]
            value = self._typed(given, scope, target.type, f"`{name}`")
            steps.append(Assign(target, value.expression, origin_of(node, "set", given)))
        return tuple(steps)

    def _run(self, node: Node, scope: Scope) -> Steps:
        checker, signatures = self.expression(node), self._context.signatures
        match checker.tree:
            case ast.Call(func=ast.Name(id=name), args=trees, keywords=[]):
                pass
            case other:
                if other is not None:
                    found = f"{node.describe()} is not a call"
                    checker.problem(other, found, "name(argument, ...)", "add the brackets")
                return ()
        if name not in signatures:
            fix = "declare it under `rules`"
            self._problems.unknown(node.position, "rule", name, signatures, fix)
            return ()
        self.effects.runs[name] = node.position
        takes = signatures[name]
        if len(trees) != len(takes):
            found = f"{name} is given {len(trees)} arguments"
            checker.problem(checker.tree, found, f"{name}({', '.join(takes)})", "match its `takes`")
            return ()
        arguments = []
        for tree, (parameter, wanted) in zip(trees, takes.items(), strict=True):
            check = checker.expect if wanted.optional else checker.require
            value = check(tree, scope, wanted, f"`{parameter}`")
            arguments.append(Argument(parameter, value.expression))
        required = tuple(parameter for parameter, wanted in takes.items() if not wanted.optional)
        arguments += (Argument(each.name, each) for each in self._context.dialect.passed_on)
        return (Run(rule_method(name), tuple(arguments), required, origin_of(node, "run")),)


def rule_method(name: str) -> str:
    return f"read_{name}"
