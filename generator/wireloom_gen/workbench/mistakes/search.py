"""Looks for every kind of mistake that needs no traffic."""

from collections.abc import Iterator
from contextlib import suppress

from ... import build
from ...problems import Problem, SpecError
from ...spec.library import Library
from ...spec.nodes import Node
from ..examples import UNRUNNABLE, run_once
from .addresses import unusable_addresses
from .behaviour import equal_efforts
from .expectations import cannot_fail, keys_in
from .keys import exposed_keys
from .names import dotted_tags, misspelt_overrides


def find_mistakes(library: Library, loaded: build.Loaded) -> Iterator[Problem]:
    """Those in inherited text come too; the caller keeps the ones in the spec's own files."""
    spec = loaded.spec
    lineage = [build.compile_spec(library, name).spec for name in (spec.name, *spec.ancestors)]
    layers = [each.own for each in lineage] + [quirk.node["set"] for quirk in spec.quirks.values()]
    requests = [layer["request"] for layer in layers]
    yield from build.compile_spec(library, spec.name).doubts
    yield from exposed_keys(spec.tree)
    yield from unusable_addresses(loaded.provider, spec.tree)
    yield from equal_efforts(loaded.provider, spec.tree["request"])
    examples = (each.own[key] for each in lineage for key in ("examples", "quirks"))
    if any(dotted_tags(spec.tree, set())):
        yield from dotted_tags(spec.tree, set().union(*map(keys_in, examples)))
    if spec.ancestors:
        yield from misspelt_overrides(spec.own, lineage[1].tree)
    for example in spec.own["examples"].fields.values():
        yield from _in_example(loaded, example, requests)
    for quirk in spec.quirks.values():
        if quirk.declared_in == spec.name:
            # `check_examples` reports a quirk that cannot be switched.
            with suppress(SpecError):
                switch = {quirk.name: not quirk.applied_in}
                switched = build.compile_spec(library, spec.name, switch)
                without = switched.spec if quirk.applied_in else spec
                yield from switched.doubts
                yield from misspelt_overrides(quirk.node["set"], without.tree)
                on = None if quirk.applied_in else switch
                with_it = build.load(library, spec.name, quirks=on, is_traced=True)
                yield from _in_example(with_it, quirk.node["example"], requests)


def _in_example(loaded: build.Loaded, example: Node, requests: list[Node]) -> Iterator[Problem]:
    with suppress(*UNRUNNABLE):
        outcome = run_once(loaded, example)
        if (
            outcome.sent is not None
            or "error" in example["expect"]
            or "sends" not in example["expect"]
        ):
            yield from cannot_fail(example, outcome.sent, requests)
