"""Writes the body of a rule's method."""

from ..ir import expressions as ir
from ..ir import flow, steps
from ..ir.flow import Known
from ..ir.module import Rule
from ..ir.tree import find
from ..ir.types import Atom, Declared, json_kind
from .code import Binding, Branch, Code, For, If, Line, Statement, any_of, call, only_if
from .expressions import ExpressionWriter
from .page import Page

# A conditional that is longer than this gets a variable, and does not stand among other arguments.
_LONG = 50
_EMPTY: dict[Atom | None, str] = {"bool": "False", "int": "0", "str": "''"}


class RuleWriter(ExpressionWriter):
    def __init__(self, page: Page, rule: Rule) -> None:
        super().__init__(page, rule)
        self._rule = rule

    def body(self) -> list[Statement]:
        origin = self._rule.origin
        opening = [*self.page.explanation(origin), *self.page.trace(origin)]
        return opening + self._sequence(self._rule.steps, Known())

    def _sequence(self, sequence: steps.Steps, known: Known) -> list[Statement]:
        statements: list[Statement] = []
        previous: tuple[ir.Expression, ...] = ()
        for step in sequence:
            if isinstance(step, steps.Act | steps.Assign | steps.Run | steps.When | steps.Each):
                statements += self.page.explanation(step.origin)
            written = self._step(step, known, is_alone=len(sequence) == 1)
            guard = _lasting_guard(step)
            match statements[-1:] + written:
                case [If([before]), If([branch])] if guard and guard == previous:
                    before.body.extend(branch.body)
                case _:
                    statements += written
            previous = guard
        return statements

    def _step(self, step: steps.Step, known: Known, is_alone: bool) -> list[Statement]:
        match step:
            case steps.Act():
                return self._act(step, known, is_alone)
            case steps.Assign():
                value, target = self.value(step.value, known), step.target
                text = value.safe
                if value.nullable and not target.type.optional:
                    text = f"{value.at(Binding.OR)} or {_EMPTY[target.type.only]}"
                return [*self.page.trace(step.origin), Line(f"self.{target.name} = {text}")]
            case steps.Run():
                return self._run(step, known)
            case steps.When():
                return self._when(step, known)
            case steps.Each():
                return self._each(step, known)
            case steps.Match():
                return self._match(step, known)
            case steps.Delegate():
                line = Line(
                    call(f"self.{step.method}", (Code(v.name) for v in step.arguments)).text
                )
                tests = [self.test(test, known) for test in step.only_if]
                return only_if([any_of(tests)] if tests else [], [line])
            case steps.RunInherited():
                return [Line(self.inherited().text)]
        raise TypeError(f"no code is known for {step!r}")

    def _act(self, act: steps.Act, known: Known, is_alone: bool) -> list[Statement]:
        setup: list[Statement] = []
        codes = {argument.name: self.value(argument.value, known) for argument in act.arguments}
        tests, body = [], self.page.trace(act.origin)
        if len(act.content) == 1 and (content := codes[act.content[0]]).nullable:
            # Among other steps a test saves a call. A step that is alone has mostly had its test.
            if not (act.tolerant and is_alone) or content.guards:
                content = self.hold(content, act.content[0], setup)
                codes[act.content[0]], tests = content.bare, [content.truth]
            elif body:
                # Only the trace gets a test, so that traced code makes the same calls as untraced.
                content = codes[act.content[0]] = self.hold(content, act.content[0], setup)
                body = only_if([content.truth], body)
        arguments = []
        for argument in act.arguments:
            code = codes[argument.name]
            if len(code.safe) > _LONG and (code.guards or code.binding is Binding.CONDITIONAL):
                code = self.name(code, argument.name, body)
            arguments.append(code if argument.by_position else Code(f"{argument.name}={code.safe}"))
        body.append(Line(call(".".join(("self", *act.method)), arguments).text))
        return setup + only_if(tests, body)

    def _run(self, run: steps.Run, known: Known) -> list[Statement]:
        setup = self.page.trace(run.origin)
        arguments, tests = [], []
        for argument in run.arguments:
            code = self.value(argument.value, known)
            if code.nullable and argument.name in run.required:
                code = self.hold(code, argument.name, setup)
                tests += code.presence
                code = code.bare
            arguments.append(code)
        return setup + only_if(tests, [Line(call(f"self.{run.rule}", arguments).text)])

    def _when(self, when: steps.When, known: Known) -> list[Statement]:
        branches: list[Branch] = []
        while True:
            test = self.test(when.test, known).safe
            inner = known | flow.lasting(flow.shown_by(when.test))
            notes = self.page.explanation(when.origin)
            branches.append(Branch(test, notes + self._sequence(when.steps, inner)))
            match when.otherwise:
                case [steps.When() as when]:
                    continue
            return [If(branches, self._sequence(when.otherwise, known))]

    def _each(self, each: steps.Each, known: Known) -> list[Statement]:
        items = self.value(each.items, known)
        tests = []
        if items.guards:
            tests, items = [items.truth], items.bare
        elif items.optional:
            items = Code(f"{items.at(Binding.OR)} or ()", Binding.OR)
        target, source = each.item.name, items.safe
        if each.index:
            target, source = f"{each.index.name}, {target}", f"enumerate({source})"
        body = self._sequence(each.steps, known | flow.lasting(flow.shown_by(each.items)))
        return only_if(tests, [For(target, source, body)])

    def _match(self, match: steps.Match, known: Known) -> list[Statement]:
        name = match.cases[0].variable.name
        setup: list[Statement] = []
        if not isinstance(match.subject, ir.Variable):
            setup.append(Line(f"{name} = {self.value(match.subject, known).safe}"))
        branches = []
        # A bool is an int to `isinstance`, so it is tested first.
        for case in sorted(match.cases, key=lambda case: case.variable.type.only != "bool"):
            test = f"isinstance({name}, {self._class_of(case.variable.type.atoms[0])})"
            notes = self.page.explanation(case.origin)
            branches.append(Branch(test, notes + self._sequence(case.steps, known)))
        return [*setup, If(branches, self._sequence(match.otherwise, known))]

    def _class_of(self, atom: Atom) -> str:
        if isinstance(atom, Declared):
            return self.page.declared(atom.name)
        return "dict" if atom == "object" else json_kind(atom)


def _lasting_guard(step: steps.Step) -> tuple[ir.Expression, ...]:
    """The tests that all of `step` stands under, if no step can change what they find."""
    tests: tuple[ir.Expression, ...] = ()
    if isinstance(step, steps.Delegate):
        tests = step.only_if
    elif isinstance(step, steps.When) and not step.otherwise:
        tests = (step.test,)
    return () if any(find(ir.State, tests)) or any(find(ir.Call, tests)) else tests
