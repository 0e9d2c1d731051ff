"""Checks a whole resolved spec."""

import inspect
import re
from collections.abc import Container, Mapping
from functools import lru_cache

from msgspec.structs import replace

import wireloom
from wireloom import kit

from ..ir import expressions as ir
from ..ir.data import ModuleName, Reference, Table
from ..ir.module import Component, Module, Setting, Shared
from ..ir.names import BUILTINS, IMPORTED, snake
from ..problems import Problems
from ..spec.actions import ACTIONS
from ..spec.grammar import FRAMERS
from ..spec.library import SharedFile
from ..spec.nodes import Node
from ..spec.resolve import Spec
from .adapter import AdapterChecker
from .context import OUT, Context, Dialect
from .declarations import Declarations
from .encoder import EncoderChecker, kept_by_rules
from .functions import IN_RULES
from .models import ModelsChecker
from .names import Namespace
from .scope import named_in, option_paths
from .settings import instance, optional_instance, setting

# Options, by the name that expressions use.
_Variables = dict[str, ir.Option | ir.State]

_DIALECT = Dialect(ACTIONS, IN_RULES, (OUT,))
# An option is a keyword of these functions, beside their own.
_TAKE_OPTIONS = (wireloom.connect, wireloom.replay, wireloom.replay_events, wireloom.parse)
_KEYWORDS = {name for each in _TAKE_OPTIONS for name in inspect.signature(each).parameters}
# A spec that was written for 0.1.0 may have options with these names. `connect` yields to them.
_NEWER_KEYWORDS = {"defaults", "like", "unsupported"}
_WITH_PLACEHOLDERS = (
    "base_url",
    "base_url_when",
    "path",
    "stream_path",
    "query",
    "stream_query",
    "headers",
    "signing_settings",
)


# The adapter is checked without these sections, so a change to them cannot change it.
_NOT_FOR_READING = ("http", "errors", "options", "request", "models", "serve", "operations")
# The encoder is checked with these alone.
_FOR_WRITING = ("request", "models", "serve")


def check_module(spec: Spec, problems: Problems, sides: Mapping[str, str]) -> Module:
    """The result is only meaningful if no problem was added.

    `sides` has the fields of `Provider` that name the modules of other sections.
    """
    tree = spec.tree
    _check_name(spec.own["name"], problems)
    options, variables = _options(tree, problems), option_paths(tree["options"])
    _check_placeholders(tree, problems)
    adapter, reading = _adapter(tree, variables, problems)
    models = ModelsChecker(spec, problems)
    components = [adapter]
    if "request" in tree:
        writing = _context(tree, _FOR_WRITING, variables, problems)
        # An inherited template may read a field that only the removed rules would have kept.
        writing.kept = {
            kind: names.union(*(kept_by_rules(serve, kind) for serve in spec.removed_serve))
            for kind, names in reading.kept.items()
        }
        kept = frozenset((kind, name) for kind, names in writing.kept.items() for name in names)
        read = named_in(variables.values(), tree["request"])
        inputs = (*writing.tree.fields.items(), read, kept, *spec.families.values())
        components.append(problems.once(inputs, lambda: EncoderChecker(writing, models).check()))
    framer = _framer(tree["stream"], problems)
    provider = instance(
        kit.Provider,
        tree["http"],
        name=ir.constant(spec.name),
        module=ModuleName(),
        service=ir.constant(spec.own["service"].value) if "service" in spec.own else None,
        options=options if options.entries else None,
        framer=ir.Symbol(framer) if framer else None,
        envelope=optional_instance(kit.Envelope, tree["stream"]["envelope"]),
        adapter=Reference("Adapter"),
        body=Reference("Adapter", ("shape", "body")) if "response" in tree else None,
        encoder=Reference("Encoder") if "request" in tree else None,
        errors=instance(kit.ErrorRules, tree["errors"]) if tree["errors"].fields else None,
        **{name: ir.constant(file) for name, file in sides.items()},
    )
    shared = tuple(each for each in map(_shared, spec.shared) if each.tables) + models.shared
    about = spec.own["about"].value or ""
    types = tuple(reading.declarations.types.values())
    return Module(spec.name, types, tuple(components), provider, shared, about)


def _adapter(tree: Node, variables: _Variables, problems: Problems) -> tuple[Component, Context]:
    sections = {key: node for key, node in tree.fields.items() if key not in _NOT_FOR_READING}

    def check() -> tuple[Component, Context]:
        context = _context(tree, sections, variables, problems)
        return AdapterChecker(context).check(), context

    read = named_in(variables.values(), *sections.values())
    return problems.once((AdapterChecker, *sections.items(), read), check)


def _context(
    tree: Node, keys: Container[str], variables: _Variables, problems: Problems
) -> Context:
    part = replace(tree, value={key: node for key, node in tree.fields.items() if key in keys})
    return Context(part, problems, Declarations(part["types"], problems), _DIALECT, variables)


def _framer(stream: Node, problems: Problems) -> str | None:
    framing, is_text = stream["framing"].value, stream["plain_text"]
    if is_text.value and framing != "sse":
        found = f"`plain_text` is given with the framing {framing}"
        problems.add(is_text.key_position, found, "`framing: sse`", "remove it")
    return "TextSseFramer" if is_text.value else FRAMERS.get(framing)


@lru_cache(maxsize=64)
def _shared(file: SharedFile) -> Shared:
    sections = {"finish_reasons": file.document["finish_reasons"]}
    sections |= {f"error_{key}": node for key, node in file.document["errors"].fields.items()}
    tables = (
        Setting(name.upper(), setting(node)) for name, node in sections.items() if node.fields
    )
    prefix = "_shipped" if file.is_borrowed else ""
    return Shared(file.name, f"{prefix}_{snake(file.name)}_tables", tuple(tables))


def _check_name(node: Node, problems: Problems) -> None:
    names = Namespace(problems, (*IMPORTED, *BUILTINS))
    if names.claim(node.value, node.position, "provider name") and not node.value.islower():
        found = f"the provider name {node.value!r} has capitals"
        problems.add(node.position, found, "lower case", f"write {node.value.lower()}")


def _options(tree: Node, problems: Problems) -> Table:
    names = Namespace(problems, _KEYWORDS - {"options"} - _NEWER_KEYWORDS)
    declared = tree["options"].fields.items()
    flags = [name for name, node in declared if isinstance(node["default"].value, bool)]
    entries = []
    for name, node in declared:
        names.claim(name, node.key_position, "option")
        default = node["default"].value
        is_flag = isinstance(default, bool)
        if is_flag and "env" in node:
            found, allowed = "a flag is given `env`", "`env` on text options"
            problems.add(node["env"].key_position, found, allowed, "remove it")
        for implied in node["implies"].elements:
            # A child may remove a flag that an inherited option implies.
            is_own = implied.position.file == tree.position.file
            if is_own and implied.value not in flags:
                problems.unknown(implied.position, "flag", implied.value, flags)
        option = instance(
            kit.Option,
            node,
            about=None,
            flag=ir.constant(True) if is_flag else None,
            default=ir.constant(default) if default else None,
        )
        entries.append(ir.Entry(name, option))
    return Table(tuple(entries))


def _check_placeholders(tree: Node, problems: Problems) -> None:
    options = list(tree["options"].fields)
    for key in _WITH_PLACEHOLDERS:
        section = tree["http"][key]
        for node in (
            section.fields.values() if isinstance(section.value, dict) else section.elements
        ):
            for name in re.findall(r"\{(\w+)\}", node.value):
                if name != "model" and name not in options:
                    fix = "declare it under `options`"
                    problems.unknown(node.position, "placeholder", name, ["model", *options], fix)
    for condition, node in tree["http"]["base_url_when"].fields.items():
        if (name := condition.partition("=")[0]) not in options:
            problems.unknown(node.key_position, "option", name, options, "write `option=value`")
