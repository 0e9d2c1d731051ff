"""Decides whether a stored spec extends today's parent, or the one that 0.1.0 shipped."""

from collections.abc import Callable
from typing import TypeVar

from ..problems import Problem, Problems, SpecError
from . import editions
from .library import Library
from .nodes import Node
from .resolve import parent_of, resolve

T = TypeVar("T")


def in_its_edition(
    library: Library, name: str, build: Callable[[str], T]
) -> tuple[T, list[Problem]]:
    """What `build` makes of a spec, and why that took edition 1 if the spec did not ask for it.

    `build` takes a spec's name, and raises `SpecError` if the spec is not valid.
    """
    document = library.document(name)
    if not (document and library.may_extend_edition_1(name)):
        return build(name), []
    misfits: list[Problem] = []
    if "edition" not in document:
        try:
            built = build(name)
        except SpecError as error:
            misfits = error.problems
            if not _is_valid(name + editions.SUFFIX, build):
                raise
        else:
            misfits = _clashes(library, name, document)
            if not (misfits and _is_valid(name + editions.SUFFIX, build)):
                return built, []
    library.extend_edition_1(name)
    return build(name), misfits


def advice(name: str, misfits: list[Problem]) -> list[str]:
    """The lines that tell the author of `name` about its misfits, if it has any."""
    first = (
        f"{name} extends its parent as it was in 0.1.0, without later fixes. Add `edition: 1`"
        " to keep that, or `edition: 2` for today's parent, after looking at these places:"
    )
    return [first, *(f"  {p.position}: {p.found}" for p in misfits)] if misfits else []


def _clashes(library: Library, name: str, document: Node) -> list[Problem]:
    changes, parent = editions.changes_that_run(document), parent_of(library, name)
    if not (changes and parent):
        return []
    before = resolve(library, parent + editions.SUFFIX, Problems(library.problems))
    now = resolve(library, parent, Problems(library.problems))
    if before is None or now is None:
        return []
    return [
        clash
        for key, change in changes
        for clash in editions.clashes(key, change, before.tree[key], now.tree[key])
    ]


def _is_valid(name: str, build: Callable[[str], object]) -> bool:
    try:
        build(name)
    except SpecError:
        return False
    return True
