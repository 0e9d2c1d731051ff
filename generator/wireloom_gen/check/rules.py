"""Checks a rule, with its `each`, `when`, `do`, `first` and `match`, and gives its steps."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from ..ir import expressions as ir
from ..ir import flow
from ..ir.names import RESERVED_LOCALS, Locals
from ..ir.steps import Act, Argument, Case, Each, Match, Named, Step, Steps, When
from ..ir.tree import find
from ..ir.types import INT, OBJECT, Atom, Declared, ListOf, Type, json_kind
from ..spec.nodes import Node
from .actions import ActionChecker
from .context import Context
from .declarations import CATCH_ALL
from .functions import tag_of
from .names import Namespace
from .scope import BROKEN, Scope, origin_of

MAX_LOOPS = 10

_BUILT_IN = ("do", "first", "match", "meta", "set", "run")
_EACH = re.compile(r"\s*(?:(\S+?)\s*,\s*)?(\S+)\s+in\s+(.+)", re.DOTALL)


class RuleChecker:
    """Made once for each event, frame rule or named rule."""

    def __init__(self, context: Context, parameters: Iterable[str]) -> None:
        self._problems = context.problems
        self._declarations = context.declarations
        self._dialect = context.dialect
        self._actions = ActionChecker(context)
        self._parameters = tuple(parameters)
        self._locals = Locals(self._parameters)
        self._loops = 0
        self.effects = self._actions.effects

    def rule(self, node: Node, scope: Scope) -> Steps:
        return self._each(node, scope) if "each" in node else self._when(node, scope)

    def _each(self, node: Node, scope: Scope) -> Steps:
        each = node["each"]
        parsed = _EACH.fullmatch(each.value)
        if parsed is None or self._loops == MAX_LOOPS:
            found = f"`each` is {each.describe()}"
            allowed = f"`item in list` or `index, item in list`, at most {MAX_LOOPS} deep"
            self._problems.add(each.position, found, allowed, "name the item")
            return ()
        position = replace(each.position, column=each.position.column + parsed.start(3))
        checker = self._actions.expression(replace(each, value=parsed[3], position=position))
        items = checker.value(checker.tree, scope)
        if not isinstance(items.type.only, ListOf) and not items.is_broken:
            found = f"type mismatch: `each` is given {items.type}"
            checker.problem(None, found, "a list", "`match` on it first")
        if any(not written.items for written in find(ir.Items, items.expression)):
            checker.problem(None, "`each` is given an empty list", "a list", "leave out the []")
        item_type = items.type.only.item if isinstance(items.type.only, ListOf) else BROKEN
        names = Namespace(self._problems, (*RESERVED_LOCALS, *scope.names))
        bound = {}
        for name, type_ in ((parsed[1], INT), (parsed[2], item_type)):
            if name:
                usable = names.claim(name, each.position, "variable")
                bound[name] = ir.Variable(self._locals.fresh(name), type_ if usable else BROKEN)
        item = bound[parsed[2]]
        inner = scope.bind(bound).knowing(flow.lasting(flow.shown_by(items.expression)))
        if self._declarations.record(item_type.only):
            inner = replace(inner, record=item)
        self._loops += 1
        steps = self._when(node, inner)
        self._loops -= 1
        index = bound[parsed[1]] if parsed[1] else None
        return (Each(index, item, items.expression, steps, origin_of(each)),)

    def _when(self, node: Node, scope: Scope) -> Steps:
        if "when" not in node:
            if "else" in node:
                found = "`else` has no `when`"
                self._problems.add(node["else"].key_position, found, "both", "add `when`")
            return self._steps(node, scope)
        reported = len(self._problems.found)
        checker = self._actions.expression(node["when"])
        test = checker.test(checker.tree, scope)
        # A broken test is null too, but it should not make a terminal look missing.
        is_false = isinstance(test, ir.Constant) and not test.value
        never_holds = is_false and len(self._problems.found) == reported
        before = set(self.effects.actions), dict(self.effects.runs)
        steps = self._steps(node, scope.knowing(flow.lasting(flow.shown_by(test))))
        if never_holds:
            self.effects.actions, self.effects.runs = before
        otherwise = self.rule(node["else"], scope) if "else" in node else ()
        return (When(test, steps, otherwise, origin_of(node, "", node["when"], node["else"])),)

    def _steps(self, node: Node, scope: Scope) -> Steps:
        steps: list[Step] = []
        ended = False
        for name, step in node.fields.items():
            if name not in self._dialect.actions and name not in _BUILT_IN:
                continue
            if ended:
                found, allowed = f"`{name}` follows `end`", "nothing after the terminal"
                self._problems.add(step.key_position, found, allowed, "move it up")
            ended = name == "end"
            if name == "do":
                steps += self._named(step, scope)
            elif name == "first":
                steps += self._first(step, scope)
            elif name == "match":
                steps += self._match(node, scope)
            else:
                steps += self._actions.check(name, step, scope)
        if ("match" in node) != ("cases" in node):
            found = "`match` and `cases` go together"
            self._problems.add(node.key_position, found, "both", "add the other")
        return tuple(steps)

    def _named(self, rules: Node, scope: Scope) -> list[Named]:
        """Each names its variables apart from its neighbours', which a child may add or remove."""
        visible = find(ir.Variable, (*scope.names.values(), *scope.narrowed.values()))
        outer, taken = self._locals, {*self._parameters, *(each.name for each in visible)}
        named = []
        for name, node in self._in_order(rules).items():
            self._locals = Locals(taken)
            named.append(Named(name, self.rule(node, scope), origin_of(node)))
        self._locals = outer
        return named

    def _first(self, rules: Node, scope: Scope) -> Steps:
        """A chain of tests. Only its last rule may go without a `when`."""
        checked = [(rule, self.rule(rule, scope)) for rule in self._in_order(rules).values()]
        chain = checked.pop()[1] if checked else ()
        for rule, steps in reversed(checked):
            match steps:
                case [When() as when] if "when" in rule and "else" not in rule:
                    chain = (When(when.test, when.steps, chain, when.origin),)
                case _:
                    self._problems.add(
                        rule.key_position,
                        "this rule of `first` is not the last, yet does not hang on a `when` alone",
                        "`when`, no `each` or `else`",
                        "add `when`, or place it with `before`",
                    )
        return chain

    def _in_order(self, rules: Node) -> dict[str, Node]:
        order = list(rules.fields)
        for name, rule in rules.fields.items():
            for side in ("before", "after"):
                if side not in rule:
                    continue
                others = [other for other in order if other != name]
                if rule[side].value in others:
                    others.insert(others.index(rule[side].value) + (side == "after"), name)
                    order = others
                else:
                    self._problems.unknown(rule[side].position, "rule", rule[side].value, others)
        return {name: rules[name] for name in order}

    def _match(self, node: Node, scope: Scope) -> Steps:
        checker = self._actions.expression(node["match"])
        subject = checker.value(checker.tree, scope)
        if subject.is_broken:
            return ()
        choices = self._choices(subject.type)
        if not choices:
            found = f"type mismatch: `match` is given {subject.type}"
            checker.problem(None, found, "a tagged union, or several JSON kinds", "use `when`")
            return ()
        path = subject.expression
        name = path.name if isinstance(path, ir.Path) else "value"
        name = name if isinstance(path, ir.Variable) else self._locals.fresh(name)
        variables = {case: ir.Variable(name, Type((atom,))) for case, atom in choices.items()}
        cases = []
        rules = dict(node["cases"].fields)
        # Beside other JSON kinds, `object` stands for each variant that has no case of its own.
        variants = [tag for atom in subject.type.atoms for tag in self._declarations.variants(atom)]
        if "object" in rules.keys() - choices.keys() and 0 < len(variants) < len(choices):
            shared = rules.pop("object")
            rules |= {tag: shared for tag in variants if tag not in rules}
        for case, rule in rules.items():
            if case in choices:
                inner = scope.narrow(path, variables[case])
                inner = inner.knowing(flow.lasting(flow.shown_by(path)))
                cases.append(Case(case, variables[case], self.rule(rule, inner), origin_of(rule)))
            else:
                self._problems.unknown(rule.key_position, f"case of {subject.type}:", case, choices)
        other = self._declarations.record(choices.get(CATCH_ALL))
        if other and CATCH_ALL not in rules:
            variable = variables[CATCH_ALL]
            arguments = (
                *(Argument(each.name, each) for each in self._dialect.passed_on),
                Argument("kind", tag_of(variable, other)),
                Argument("data", ir.Member("raw", OBJECT, variable)),
            )
            report = Act(tuple(self._dialect.actions["unknown"].method.split(".")), arguments)
            cases.append(Case(CATCH_ALL, variable, (report,)))
        return (Match(path, tuple(cases)),) if cases else ()

    def _choices(self, type_: Type) -> dict[str, Atom]:
        """What `cases` may name: the variants of a union, and the other JSON kinds."""
        choices: dict[str, Atom] = {}
        for atom in type_.atoms:
            if variants := self._declarations.variants(atom):
                choices |= {tag: Declared(variant.name) for tag, variant in variants.items()}
            elif len(type_.atoms) > 1 and atom != "json":
                choices[json_kind(atom)] = atom
        return choices
