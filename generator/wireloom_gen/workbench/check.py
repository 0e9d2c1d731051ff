"""Everything that `wireloom check` finds out about one spec."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import msgspec

from wireloom import CorruptFrameError, InvalidToolCallError, LlmError, ProviderError
from wireloom.testing.conformance import (
    MAX_PLACES,
    Law,
    Violation,
    Wire,
    check_body,
    check_stream,
)
from wireloom.testing.readings import without_warnings

from ..build import Mark
from ..problems import Position, Problem, SpecError
from ..spec.library import Library
from ..spec.nodes import Node
from .captures import loader
from .captures.capture import Capture
from .captures.framing import other_framing, refuse_if_badly_saved
from .drift import unmodelled
from .examples import UNRUNNABLE, check_examples, run_once
from .mistakes.behaviour import cumulative_deltas
from .mistakes.intended import not_intended
from .mistakes.keys import borrowed_keys
from .mistakes.prices import unknown_price_list
from .mistakes.search import find_mistakes
from .ownership import own_files
from .tracing import Handled, Tracer
from .traffic import Traffic, all_examples, framing_of, from_capture, from_example, naming_the_cause

# The action that is most likely at fault when a law fails.
_SUSPECTS = {Law.CUT: "stop", Law.ONE_TERMINAL: "end", Law.WHOLE_CALLS: "call"}


# The readings that passed the laws. Most children read their parent's examples as it does.
_lawful: WeakKeyDictionary[Library, set[object]] = WeakKeyDictionary()
# Examples as they were followed. Many children read with their parent's adapter, unchanged.
_followed: WeakKeyDictionary[Library, dict[object, tuple[Traffic | None, list[Handled]]]] = (
    WeakKeyDictionary()
)
_shipped: WeakKeyDictionary[Library, Library] = WeakKeyDictionary()


@dataclass
class Report:
    """Only `problems` make a check fail."""

    examples: int = 0
    quirks: int = 0
    bodies: int = 0
    # Streams so long that the laws were tried at a sample of their frames.
    sampled: int = 0
    problems: list[Problem] = field(default_factory=list)
    # Likely mistakes. Those that the author has not marked as intended are in `problems` too.
    mistakes: list[Problem] = field(default_factory=list)
    # What each capture gave.
    captures: dict[str, str] = field(default_factory=dict)
    unreached: list[Mark] = field(default_factory=list)
    unmodelled: dict[tuple[str, str], int] = field(default_factory=dict)


def check_spec(
    library: Library,
    name: str,
    captures: Sequence[Path] = (),
    options: Mapping[str, Any] | None = None,
    max_places: int | None = MAX_PLACES,
) -> Report:
    """Raises `SpecError` if the spec does not compile. `options` apply to the captures."""

    def run() -> Report:
        with without_warnings():
            checker = _Checker(library, name, max_places)
            checker.examples()
            for path in captures:
                checker.file(path, options or {})
            return checker.finish()

    document = library.document(name)
    if captures or not document or library.problems.found:
        report = run()
    else:
        key = ["check", library.fingerprint(name), max_places]
        stored = library.cache.remember(key, lambda: msgspec.to_builtins(run()))
        report = msgspec.convert(stored, Report)
    if document:
        report.mistakes += borrowed_keys(document, _other_specs(library))
        report.mistakes += unknown_price_list(document)
    report.problems += not_intended(report.mistakes)
    return report


def _other_specs(library: Library) -> Iterator[Node]:
    """The specs being checked, and the shipped ones. A broken neighbour is not read."""
    if library not in _shipped:
        _shipped[library] = Library(cache=library.cache)
    shipped = _shipped[library]
    for name in dict.fromkeys((*library.names, *shipped.known_names())):
        if document := (library if name in library.names else shipped).document(name):
            yield document


class _Checker:
    def __init__(self, library: Library, name: str, max_places: int | None) -> None:
        self._library = library
        self._tracer = Tracer(library, name)
        self._spec = spec = self._tracer.loaded.spec
        self._own_files = own_files(spec)
        self._max_places = max_places
        stream = spec.tree["stream"].fields.items()
        self._sorting = repr({k: list(v.fields) if k == "events" else v.plain() for k, v in stream})
        provider = self._tracer.provider
        settings = repr((provider.envelope, provider.errors))
        self._reader = provider.adapter, provider.body, provider.framer, settings
        marks = self._tracer.loaded.marks
        self._unreached = {m.position: m for m in marks if m.position.file in self._own_files}
        self._unmodelled: Counter[tuple[str, str]] = Counter()
        quirks = sum(quirk.declared_in == spec.name for quirk in spec.quirks.values())
        self.report = Report(len(spec.own["examples"].fields), quirks)

    def examples(self) -> None:
        tracer, library, report = self._tracer, self._library, self.report
        report.problems += check_examples(library, self._spec.name)
        mistakes = list(find_mistakes(library, tracer.loaded))
        for label, example in all_examples(library, self._spec):
            # This run only shows what is reached. `check_examples` judges the results.
            if self._unreached:
                with suppress(*UNRUNNABLE):
                    run_once(tracer.loaded, example)
                self._note_reached(tracer.reached)
            try:
                traffic, steps = self._follow(example)
            except (LlmError, *UNRUNNABLE):
                continue
            if traffic:
                self._hold_to_laws(traffic, steps, label)
            if example.position.file in self._own_files:
                report.mistakes += cumulative_deltas(steps, label)
                self._check_framing(example["stream"], label)
        report.mistakes += (each for each in mistakes if each.position.file in self._own_files)

    def file(self, path: Path, options: Mapping[str, Any]) -> None:
        try:
            for capture in loader.load(path):
                self._capture(capture, options)
        except SpecError as error:
            self.report.problems += error.problems

    def finish(self) -> Report:
        self.report.unreached = [self._unreached[each] for each in sorted(self._unreached)]
        self.report.unmodelled = dict(self._unmodelled)
        return self.report

    def _follow(self, example: Node) -> tuple[Traffic | None, list[Handled]]:
        provider, followed = self._tracer.provider, _followed.setdefault(self._library, {})
        options = provider.resolve_options(example["options"].plain() or {}, {})
        key = self._reader, example, *options.items()
        if key not in followed:
            traffic = from_example(provider, example)
            followed[key] = traffic, list(self._tracer.follow(traffic)) if traffic else []
        return followed[key]

    def _note_reached(self, marks: Iterable[Mark]) -> None:
        for mark in marks:
            self._unreached.pop(mark.position, None)

    def _check_framing(self, stream: Node, label: str) -> None:
        framing = self._spec.tree["stream"]["framing"]
        is_text = isinstance(stream.value, str)
        if is_text and (other := other_framing(stream.value.encode(), framing.value)):
            found = f"{label} is framed as {other}, and the spec's framing is {framing.value}"
            self.report.mistakes.append(
                Problem(stream.position, found, fix=f"write `framing: {other}`")
            )

    def _capture(self, capture: Capture, options: Mapping[str, Any]) -> None:
        provider, report, name = self._tracer.provider, self.report, capture.name
        try:
            traffic = from_capture(provider, capture, options)
        except ProviderError as error:
            report.captures[name] = f"ends with {type(error).__name__}: {error}"
            return
        except CorruptFrameError:
            refuse_if_badly_saved(capture, framing_of(provider))
            raise
        steps = list(self._tracer.follow(traffic))
        self._note_reached(mark for step in steps for mark in step.marks)
        self._unmodelled += unmodelled(provider, steps)
        try:
            with naming_the_cause(provider, capture):
                response = traffic.stream().collect()
            report.captures[name] = f"ends with {response.finish_reason}"
            if response.finish_reason == "tool_calls" and not (
                response.tool_calls or response.native_calls
            ):
                report.captures[name] += ", but the spec reads no call in it"
        except LlmError as error:
            report.captures[name] = f"ends with {type(error).__name__}: {error}"
            if not isinstance(error, ProviderError | InvalidToolCallError):
                report.problems.append(self._unreadable(capture, traffic, steps, error))
        report.mistakes += cumulative_deltas(steps, name)
        self._hold_to_laws(traffic, steps, name)

    def _hold_to_laws(self, traffic: Traffic, steps: list[Handled], label: str) -> None:
        self.report.bodies += 1
        self.report.sampled += self._max_places is not None and len(steps) > self._max_places + 1
        lawful, reading = _lawful.setdefault(self._library, set()), self._reading(traffic, steps)
        if reading not in lawful:
            violations = list(self._violations(traffic))
            for violation in violations:
                position = self._suspect(traffic, steps, violation)
                self.report.problems.append(Problem(position, f"in {label}, {violation}"))
            if not violations:
                lawful.add(reading)
        self._tracer.reached.clear()

    def _reading(self, traffic: Traffic, steps: list[Handled]) -> object:
        """What decides the laws: the body, the rules that it ran, and how frames are told apart."""
        body = repr((traffic.content, traffic.options))
        results = tuple(tuple(map(type, step.items)) for step in steps)
        marks = tuple(mark for step in steps for mark in step.marks)
        return traffic.whole, self._max_places, body, self._sorting, results, marks

    def _violations(self, traffic: Traffic) -> Iterator[Violation]:
        if traffic.whole and isinstance(traffic.content, bytes):
            yield from check_body(traffic.provider, traffic.content, **traffic.options)
        else:
            wire = Wire.of(traffic.provider, **traffic.options)
            yield from check_stream(wire, traffic.content, max_places=self._max_places)

    def _suspect(self, traffic: Traffic, steps: list[Handled], violation: Violation) -> Position:
        marks = [mark for step in steps[: violation.frame] for mark in step.marks]
        likely = [mark for mark in marks if mark.label == _SUSPECTS.get(violation.law)]
        return (likely or marks)[-1].position if marks else self._section(traffic)

    def _section(self, traffic: Traffic) -> Position:
        return self._spec.tree["response" if traffic.whole else "stream"].key_position

    def _unreadable(
        self, capture: Capture, traffic: Traffic, steps: list[Handled], error: LlmError
    ) -> Problem:
        frames = [step for step in steps if step.wire is not None]
        corrupt = (
            number
            for number, step in enumerate(frames, 1)
            if any(isinstance(item, CorruptFrameError) for item in step.items)
        )
        where = f"{capture.name} fails at frame {next(corrupt, len(frames))}"
        fix = "see how each frame is read with `wireloom replay --explain`"
        if traffic.provider.body is None and capture.says_json:
            fix = f"if it is a non-streamed answer, add `response` to the spec; else {fix}"
        return Problem(self._section(traffic), f"{where}: {type(error).__name__}: {error}", fix=fix)
