"""Builds docs/reference.md from the signatures and docstrings of wireloom's public names."""

import ast
import inspect
import sys
from collections.abc import Iterator
from functools import cache
from typing import Any, is_typeddict

import wireloom
import wireloom.testing

HEADING = """<!-- Written by `make generate` from the code. Do not edit. -->
# Reference

Every name here is an attribute of `wireloom`, except those of `wireloom.testing`. Fields and
parameters marked `= ...` are optional. A `CacheMarker` is `True`, `False` or a lifetime such as `"1h"`.
[Calling](calling.md) explains how the pieces fit together.
"""
# Each section, and the modules or packages whose names it holds. The first that matches counts.
SECTIONS = {
    "Clients": "client.connect client.llm client.fallback client.settings client.retry model.limits"
    " provider.registry transport.http.clients",
    "Messages and their parts": "model.messages model.parts model.saved",
    "Responses": "model.response model.origin model.structured model.serializable model.tagged_json"
    " model.cost",
    "Recorded answers": "provider.replay",
    "Streams and events": "wire.stream wire.partials model.events model.ids",
    "Errors": "model.errors",
    "Requests and tools": "model",
    "Serving": "serving",
    "`wireloom.testing`": "testing",
}
# Callers need these, though they live among the names for authors of adapters.
ALSO_FOR_CLIENTS = ("Timeout", "ProviderInfo")


def page() -> str:
    names = {name: getattr(wireloom, name) for name in wireloom.__all__}
    names |= {name: getattr(wireloom.testing, name) for name in wireloom.testing.__all__}
    sections: dict[str, list[str]] = {title: [] for title in SECTIONS}
    others = []
    for name, value in sorted(names.items(), key=lambda item: _place(item[1])):
        if title := "Clients" if name in ALSO_FOR_CLIENTS else _section(value):
            sections[title] += _entry(name, value)
        else:
            others.append(f"`{name}`")
    text = "".join(
        f"\n## {t}\n\n" + "\n".join(lines) + "\n" for t, lines in sections.items() if lines
    )
    rest = (
        "Type aliases, and names for adapters and transports (see [Architecture](architecture.md))"
    )
    return f"{HEADING}{text}\n## Other names\n\n{rest}:\n\n{', '.join(sorted(others))}.\n"


def _section(value: Any) -> str | None:
    if not (inspect.isclass(value) or inspect.isfunction(value)):
        return None
    module = f"{value.__module__.removeprefix('wireloom.')}."
    matches = (
        t for t, homes in SECTIONS.items() for h in homes.split() if module.startswith(f"{h}.")
    )
    return next(matches, None)


def _place(value: Any) -> tuple[str, int]:
    return (value.__module__, _definition(value).lineno) if _section(value) else ("", 0)


@cache
def _tree(module: str) -> ast.Module:
    return ast.parse(inspect.getsource(sys.modules[module]))


def _definition(value: Any) -> Any:
    node: Any = _tree(value.__module__)
    for name in value.__qualname__.split("."):
        node = [each for each in node.body if getattr(each, "name", None) == name][-1]
    return node


def _entry(name: str, value: Any) -> Iterator[str]:
    node = _definition(value)
    if not isinstance(node, ast.ClassDef):
        yield _line("", _signature(name, node), node)
        return
    bases = [b for b in getattr(value, "__orig_bases__", value.__bases__) if _section(b)]
    public = [base.__name__ for base in bases if base.__name__ in wireloom.__all__]
    yield _line("", f"{name}({', '.join(public)})" if public else name, node)
    # What a class gets from a base that has no entry of its own is listed with the class.
    body = [each for b in bases if b.__name__ not in public for each in _definition(b).body]
    if is_typeddict(value):
        yield "  - " + ", ".join(f"`{key}`" for key in value.__annotations__)
    elif fields := [text for each in (*body, *node.body) if (text := _field(each))]:
        yield f"  - {', '.join(fields)}"
    inherited = {member for base in bases for member in dir(base) if member != "__init__"}
    for each in node.body:
        if isinstance(each, ast.FunctionDef | ast.AsyncFunctionDef) and each.name not in inherited:
            if not each.name.startswith("_") or each.name == "__init__":
                yield _line(
                    "  ", _signature(name if each.name == "__init__" else each.name, each), each
                )
    if any(base.__name__ == "Serializable" for base in bases):
        yield "  - `to_json()`, `to_dict()` and `from_dict(data)`: see [JSON](calling.md#json)."


def _field(node: ast.stmt) -> str | None:
    match node:
        case ast.AnnAssign(target=ast.Name(id=name)) if name.islower() and name[0] != "_":
            return f"`{name}: {ast.unparse(node.annotation)}{' = ...' if node.value else ''}`"
        case ast.Assign(targets=[ast.Name(id=name)]) if name.isupper():
            return f"`{name}`"
    return None


def _signature(name: str, node: ast.FunctionDef | ast.AsyncFunctionDef) -> str:
    returns = ast.unparse(node.returns).strip("'") if node.returns else "None"
    if any(ast.unparse(decorator) == "property" for decorator in node.decorator_list):
        return f"{name}: {returns}"
    given = node.args
    parameters = ast.arguments(
        posonlyargs=[ast.arg(a.arg) for a in given.posonlyargs if a.arg not in ("self", "cls")],
        args=[ast.arg(a.arg) for a in given.args if a.arg not in ("self", "cls")],
        vararg=given.vararg and ast.arg(given.vararg.arg),
        kwonlyargs=[ast.arg(a.arg) for a in given.kwonlyargs],
        kw_defaults=[default and ast.Constant(...) for default in given.kw_defaults],
        kwarg=given.kwarg and ast.arg(given.kwarg.arg),
        defaults=[ast.Constant(...) for _ in given.defaults],
    )
    prefix = "async " if isinstance(node, ast.AsyncFunctionDef) else ""
    return f"{prefix}{name}({ast.unparse(parameters)})" + f" -> {returns}" * (returns != "None")


def _line(indent: str, code: str, node: Any) -> str:
    summary = " ".join((ast.get_docstring(node) or "").partition("\n\n")[0].split())
    return f"{indent}- {f'`{code}`' if indent else f'**`{code}`**'} {summary}".rstrip()
