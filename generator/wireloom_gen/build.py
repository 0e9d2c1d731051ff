"""From specs to a package of modules, on disk or in memory. Both hold the same classes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any
from weakref import WeakKeyDictionary

from wireloom import Provider

from .cache import Cache
from .check.module import check_module
from .check.operations import check_operations, included_operations
from .check.serve import check_serve
from .in_memory import MemoryPackage
from .ir.module import Module, Shared
from .ir.names import snake
from .problems import Position, Problem, Problems, SpecError
from .python.inherit import Placed, place
from .python.page import TRACE_FUNCTION
from .python.render import HEADER, formatted, render, render_shared
from .spec.edition_choice import advice, in_its_edition
from .spec.library import Library, is_spec_path
from .spec.nodes import Node
from .spec.resolve import Spec, parent_of, resolve

INIT = "__init__.py"

# The sections that compile to modules of their own, which are imported on use. Each has the field
# of `Provider` that names its module, and its checker.
_SIDES = {"serve": ("serving", check_serve), "operations": ("operations", check_operations)}


@dataclass(frozen=True)
class Mark:
    """A place in a spec that traced code reports having reached."""

    position: Position
    label: str


@dataclass(frozen=True, eq=False)
class Compiled:
    """`module` is all that the spec says, and `placed` is what its file adds to its base's.

    The `base` is its parent; or, if quirks were switched, the same spec without the switches.
    """

    spec: Spec
    base: "Compiled | None"
    module: Module
    placed: Placed
    # The module of each section in `_SIDES`, which may be an ancestor's.
    sides: Mapping[str, Placed]
    doubts: list[Problem]
    # Why it was built on edition 1 of its ancestors, if it did not ask for that.
    misfits: list[Problem] = field(default_factory=list)

    def own_modules(self) -> list[Placed]:
        inherited = self.base.side_modules() if self.base else ()
        return [*(each for each in self.side_modules() if each not in inherited), self.placed]

    def side_modules(self) -> list[Placed]:
        return [each for side in self.sides.values() for each in side.lineage()]


@dataclass(frozen=True, eq=False)
class Loaded:
    spec: Spec
    provider: Provider
    # The modules that it needs, by file.
    modules: Mapping[str, ModuleType]
    # Every place that a traced provider can report.
    marks: list[Mark]
    # A traced provider appends each place that it reaches. Those of one library share this list.
    reached: list[Mark]


@dataclass
class _Done:
    """The work on one library, so that each spec is compiled, printed and imported once."""

    compiled: dict[object, Compiled] = field(default_factory=dict)
    files: dict[str, dict[str, str]] = field(default_factory=dict)
    shared: dict[Shared, str] = field(default_factory=dict)
    # Each spec, traced or not.
    loaded: dict[tuple[Compiled, bool], Loaded] = field(default_factory=dict)
    reached: list[Mark] = field(default_factory=list)


_done: WeakKeyDictionary[Library, _Done] = WeakKeyDictionary()


def compile_spec(library: Library, name: str, quirks: Mapping[str, bool] | None = None) -> Compiled:
    """A spec and its ancestors, checked; or `SpecError`.

    `quirks` switches some on or off, as a child that says nothing else would.
    """
    done = _done.setdefault(library, _Done()).compiled
    key = name, frozenset((quirks or {}).items())
    if key not in done:
        if quirks:
            done[key] = _compile(library, name, quirks)
        else:
            compiled, misfits = in_its_edition(library, name, partial(_compile, library, quirks={}))
            done[key] = replace(compiled, misfits=misfits)
    return done[key]


def edition_note(library: Library, name: str) -> list[str]:
    """Lines that say why a valid spec was built on edition 1, if it did not ask for that."""
    if not library.may_extend_edition_1(name):
        return []
    key = ["edition", library.fingerprint(name)]
    return library.cache.remember(key, lambda: advice(name, compile_spec(library, name).misfits))


def _compile(library: Library, name: str, quirks: Mapping[str, bool]) -> Compiled:
    problems = Problems(library.problems)
    base = None
    try:
        if quirks:
            base = compile_spec(library, name)
        elif parent := parent_of(library, name):
            base = compile_spec(library, parent)
    except SpecError as error:
        problems.found += error.problems
    spec = resolve(library, name, problems, quirks)
    if spec is None:
        raise SpecError([*library.problems.found, *problems.found])
    suffix = "__switched" if quirks else ""
    own_sides = _check_sides(spec, base, problems)
    inherited = base.sides if base else {}
    files = {section: placed.file for section, placed in inherited.items() if section in spec.tree}
    files |= {section: f"_{section}_{name}{suffix}" for section in own_sides}
    named = {_SIDES[section][0]: file for section, file in files.items()}
    module = check_module(spec, problems, named)
    if problems.found or library.problems.found:
        raise SpecError([*library.problems.found, *problems.found])
    sides = {
        section: (
            place(
                own_sides[section],
                file,
                inherited.get(section) or _included(spec, own_sides[section]),
            )
            if section in own_sides
            else inherited[section]
        )
        for section, file in files.items()
    }
    # A shipped parent from outside the user's folder is copied in under a private name.
    file = f"_{name}" if library.is_borrowed(name) else name
    placed = place(module, file + suffix, base.placed if base else None)
    return Compiled(spec, base, module, placed, sides, problems.doubts)


def _check_sides(spec: Spec, base: Compiled | None, problems: Problems) -> dict[str, Module]:
    """The sections that have modules of their own, where they differ from the base's."""
    return {
        section: check(spec, problems)
        for section, (_, check) in _SIDES.items()
        if section in spec.tree
        and not (base and _is_same(base.spec.tree[section], spec.tree[section]))
    }


def _included(spec: Spec, side: Module) -> Placed | None:
    """A module for shared operations that `side` holds unchanged, so that they are printed once."""
    for file in spec.shared:
        shared = included_operations(file)
        if shared and {*shared.types, *shared.components} <= {*side.types, *side.components}:
            prefix = "_shipped" if file.is_borrowed else ""
            return place(shared, f"{prefix}_operations__{snake(file.name)}", None)
    return None


def _is_same(first: Node, second: Node) -> bool:
    # Text is compared because the order of keys matters, and dicts ignore it.
    return first is second or repr(first.plain()) == repr(second.plain())


def generate(library: Library) -> dict[str, str]:
    """The files of the package for `library.names`, or `SpecError` with every problem.

    It has their ancestors too, so that it depends on the runtime alone.
    """
    problems: list[Problem] = []
    files: dict[str, str] = {}
    for name in library.names:
        try:
            files |= _files_with_ancestors(library, name)
        except SpecError as error:
            problems += error.problems
    if problems or library.problems.found:
        raise SpecError([*library.problems.found, *problems])
    files[INIT] = f'{HEADER}. Do not edit.\n"""One module for each provider."""\n'
    return dict(sorted(files.items()))


def load(
    library: Library,
    name: str,
    *,
    quirks: Mapping[str, bool] | None = None,
    is_traced: bool = False,
) -> Loaded:
    """Import the modules that `generate` would write for one spec, writing nothing.

    `quirks` switches some on or off. A traced provider reports each event, action or template.
    """
    compiled = compile_spec(library, name, quirks)
    return _imported(_done[library], compiled, is_traced)


def find(target: str) -> tuple[Library, str]:
    """The library and name for a shipped provider's name, or a spec's path."""
    if is_spec_path(target):
        library = Library([Path(target)], cache=Cache.of_user())
        library.problems.raise_any()
        return library, library.names[0]
    library = Library(cache=Cache.of_user())
    if target not in library.known_names():
        fix = "give a shipped provider's name, or the path of a .yaml file"
        library.problems.unknown(Position(target), "provider", target, library.known_names(), fix)
        library.problems.raise_any()
    return library, target


def _files_with_ancestors(library: Library, name: str) -> dict[str, str]:
    def own_files() -> dict[str, Any]:
        compiled = compile_spec(library, name)
        shared, modules = compiled.placed.module.shared, compiled.own_modules()
        files = {f"{each.file}.py": _shared_file(library, each) for each in shared}
        files |= {f"{each.file}.py": _formatted(library, render(each).source) for each in modules}
        return {"files": files, "parent": next(iter(compiled.spec.ancestors), None)}

    done = _done.setdefault(library, _Done()).files
    if name not in done:
        own = library.cache.remember(["files", library.fingerprint(name)], own_files)
        inherited = _files_with_ancestors(library, own["parent"]) if own["parent"] else {}
        done[name] = inherited | own["files"]
    return done[name]


def _shared_file(library: Library, shared: Shared) -> str:
    done = _done[library].shared
    if shared not in done:
        done[shared] = _formatted(library, render_shared(shared))
    return done[shared]


def _formatted(library: Library, source: str) -> str:
    """Most changes to the generator leave most modules as they were, and black is slow."""
    return library.cache.remember(source, partial(formatted, source), code="python/render.py")


def _imported(done: _Done, compiled: Compiled, is_traced: bool) -> Loaded:
    """Makes a package that holds the modules of the spec's base, and runs its own in it."""
    if loaded := done.loaded.get((compiled, is_traced)):
        return loaded
    base = compiled.base and _imported(done, compiled.base, is_traced)
    package, marks = MemoryPackage(base.modules if base else {}), base.marks if base else []
    for placed in compiled.own_modules():
        for shared in placed.module.shared:
            if shared.file not in package.modules:
                package.run(shared.file, _shared_code(shared))
        rendered = render(placed, is_traced)
        own = [Mark(Position(o.file, o.line, o.column), o.label) for o in rendered.traced]
        code = compile(rendered.source, f"<{placed.module.name}>", "exec")
        package.run(placed.file, code, **{TRACE_FUNCTION: partial(_note, done.reached, own)})
        marks = marks + own
    provider = package.modules[compiled.placed.file].PROVIDER
    loaded = Loaded(compiled.spec, provider, package.modules, marks, done.reached)
    done.loaded[compiled, is_traced] = loaded
    return loaded


def _note(reached: list[Mark], marks: list[Mark], number: int) -> None:
    reached.append(marks[number])


@lru_cache(maxsize=64)
def _shared_code(shared: Shared) -> CodeType:
    return compile(render_shared(shared), f"<{shared.name}>", "exec")
