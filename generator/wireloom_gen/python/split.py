"""Gives a method of its own to each piece of a rule or template that a child may replace alone."""

from collections.abc import Container, Iterable, Mapping
from functools import lru_cache
from itertools import islice

from msgspec.structs import replace

from ..ir import expressions as ir
from ..ir import flow, steps
from ..ir.module import Method, Rule, Template
from ..ir.names import UniqueNames, snake
from ..ir.steps import Step, Steps
from ..ir.tree import find

# A longer test would cost as much as the call that it is meant to save.
_MOST_ALTERNATIVES = 4
_TEXT_ACTIONS = {("parts", "text"), ("parts", "tagged_text")}

Variables = Mapping[str, ir.Variable]
# Tests of which one must hold for a step to do anything; `None` if that cannot be told cheaply.
Needs = tuple[ir.Expression, ...] | None


def split(methods: Iterable[Method], inherited: Container[str]) -> dict[str, Method]:
    """Each method, followed by its pieces. `inherited` has the names of the parent's methods."""
    methods = list(methods)
    splitter = _Splitter(UniqueNames(method.name for method in methods), inherited)
    for method in methods:
        splitter.add(method)
    return splitter.methods


class _Splitter:
    def __init__(self, names: UniqueNames, inherited: Container[str]) -> None:
        self.methods: dict[str, Method] = {}
        self._names = names
        self._inherited = inherited

    def add(self, method: Method) -> Method:
        self.methods[method.name] = method  # it stands before its pieces
        if isinstance(method, Rule):
            variables = {variable.name: variable for variable in method.parameters}
            method = replace(
                method, steps=self._steps(method.steps, method, method.name, variables)
            )
        else:
            method = replace(method, value=self._value(method.value, method, method.name))
        self.methods[method.name] = method
        return method

    def _steps(self, sequence: Steps, rule: Rule, prefix: str, variables: Variables) -> Steps:
        def inner(nested: Steps, *bound: ir.Variable | None, case: str = "") -> Steps:
            visible = {**variables, **{v.name: v for v in bound if v}}
            return self._steps(nested, rule, _joined(prefix, case) if case else prefix, visible)

        result: list[Step] = []
        for step in sequence:
            match step:
                case steps.Named() if rule.is_hot and _only_hands_over(step.steps):
                    result += _noted(step)
                case steps.Named() if rule.is_hot and _runs_for_most_frames(step.steps):
                    result += self._steps(_noted(step), rule, _joined(prefix, step.name), variables)
                case steps.Named():
                    result.append(self._delegate(step, rule, prefix, variables))
                case steps.When():
                    branches = {"steps": inner(step.steps), "otherwise": inner(step.otherwise)}
                    result.append(replace(step, **branches))
                case steps.Each():
                    result.append(replace(step, steps=inner(step.steps, step.index, step.item)))
                case steps.Match():
                    cases = (
                        replace(c, steps=inner(c.steps, c.variable, case=c.name))
                        for c in step.cases
                    )
                    result.append(replace(step, cases=tuple(cases)))
                case _:
                    result.append(step)
        return tuple(result)

    def _delegate(self, named: steps.Named, rule: Rule, prefix: str, variables: Variables) -> Step:
        name = self._names.fresh(_joined(prefix, named.name))
        parameters = tuple(sorted(variables.values(), key=lambda variable: variable.name == "out"))
        self.add(Rule(name, parameters, named.steps, rule.is_hot, origin=named.origin))
        needs = _needs(named.steps) if rule.is_hot else None
        return steps.Delegate(name, parameters, needs or ())

    def _value(self, value: ir.Expression, template: Template, prefix: str) -> ir.Expression:
        match value:
            case ir.Conditional():
                return replace(value, then=self._value(value.then, template, prefix))
            case ir.First():
                return ir.First(tuple(self._value(v, template, prefix) for v in value.values))
            case ir.Items():
                items = (self._value(item, template, prefix) for item in value.items)
                return replace(value, items=tuple(items))
            case ir.Object():
                entries = tuple(self._entry(entry, template, prefix) for entry in value.entries)
                # A child removes an entry by making its method give null.
                has_pieces = any(isinstance(entry.value, ir.CallPiece) for entry in entries)
                return replace(value, entries=entries, drops_nulls=value.drops_nulls or has_pieces)
        return value

    def _entry(self, entry: ir.Entry, template: Template, prefix: str) -> ir.Entry:
        if entry.key is None:
            return entry
        # Options of `$first` may share a key. Each takes a name, with or without a method, so that
        # a child's names are its parent's.
        name = self._names.fresh(_joined(prefix, entry.key))
        if name not in self._inherited and not _deserves_a_method(entry.value, template.is_hot):
            return replace(entry, value=self._value(entry.value, template, name))
        self.add(
            Template(name, template.parameters, entry.value, template.is_hot, origin=entry.origin)
        )
        return ir.Entry(entry.key, ir.CallPiece(name, template.parameters, receiver=()))


def _joined(prefix: str, name: str) -> str:
    return f"{prefix}__{snake(name) or 'piece'}"


def _only_hands_over(sequence: Steps) -> bool:
    """Whether it only assigns and runs other rules, which is too little to pay a call for.

    One action after an assignment counts as little too, because every frame would make that call.
    """
    plain = steps.Assign | steps.Run | steps.When
    others = [*islice((step for step in find(Step, sequence) if not isinstance(step, plain)), 2)]
    is_small = len(others) == 1 and isinstance(others[0], steps.Act)
    return not others or (is_small and isinstance(sequence[0], steps.Assign))


def _runs_for_most_frames(sequence: Steps) -> bool:
    """Whether it loops over named rules, as over an answer's choices, or only adds to the text."""
    match sequence:
        case [steps.Each(steps=[steps.When(steps=inner, otherwise=())]) | steps.Each(steps=inner)]:
            if len(inner) > 1 and all(isinstance(step, steps.Named) for step in inner):
                return True
    actions = {act.method for act in find(steps.Act, sequence)}
    return bool(actions) and actions <= _TEXT_ACTIONS


def _noted(named: steps.Named) -> Steps:
    """Its steps, with its notes on the first."""
    return tuple(
        (
            replace(step, origin=step.origin.with_notes(named.origin.notes))
            if isinstance(step, steps.Assign | steps.Run | steps.When | steps.Each)
            else step
        )
        for step in named.steps
    )


@lru_cache(maxsize=4096)  # children share most templates with their parents
def _deserves_a_method(value: ir.Expression, is_hot: bool) -> bool:
    if _holds_a_choice(value):
        return True
    while isinstance(value, ir.Conditional) and value.otherwise == ir.NOTHING:
        value = value.then
    if isinstance(value, ir.First) and any(find(ir.Object, value)):
        return True
    return not is_hot and any(inner.drops_nulls for inner in find(ir.Object, value))


def _holds_a_choice(value: ir.Expression) -> bool:
    """A choice can refuse a request, so a child that replaces it must stop it from running."""
    match value:
        case ir.Conditional(then=inner):
            return _holds_a_choice(inner)
        case ir.First(values=inner_values) | ir.Items(items=inner_values):
            return any(map(_holds_a_choice, inner_values))
    return not isinstance(value, ir.Object) and any(find(ir.Choose, value))


def _needs(sequence: Steps) -> Needs:
    return _any_of(map(_step_needs, sequence))


def _step_needs(step: Step) -> Needs:
    match step:
        case steps.Named():
            return _needs(step.steps)
        case steps.Act() if step.content:
            return _any_of(_alternatives(a.value) for a in step.arguments if a.name in step.content)
        case steps.Each():
            return _alternatives(step.items)
        case steps.Match():
            return _alternatives(ir.Equal(step.subject, ir.NOTHING, negated=True))
        case steps.When():
            then = _alternatives(step.test) or _needs(step.steps)
            opposite = _alternatives(step.test.operand) if isinstance(step.test, ir.Not) else None
            return _any_of([then, opposite or _needs(step.otherwise) if step.otherwise else ()])
    return None


def _alternatives(test: ir.Expression) -> Needs:
    """Plain tests of fields, of which one holds wherever `test` does."""
    match test:
        case ir.Or():
            return _any_of(map(_alternatives, test.operands))
        case ir.And():
            return next(filter(None, map(_alternatives, test.operands)), None)
        case ir.Equal(right=ir.NOTHING, negated=True):
            return (test,) if any(path.type.optional for path in flow.segments(test.left)) else None
    return (test,) if flow.segments(test) else None


def _any_of(groups: Iterable[Needs]) -> Needs:
    tests: dict[ir.Expression, None] = {}
    for group in groups:
        if group is None:
            return None
        tests |= dict.fromkeys(group)
    return tuple(tests) if len(tests) <= _MOST_ALTERNATIVES else None
