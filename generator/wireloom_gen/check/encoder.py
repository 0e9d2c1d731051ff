"""Checks the `request` section of a spec, and works out what its templates carry."""

import re
from collections.abc import Callable, Container, Mapping
from functools import lru_cache
from typing import Any

import msgspec

from wireloom import ChatRequest
from wireloom.encoding import views
from wireloom.encoding.dialects.dialect import Dialect
from wireloom.encoding.history import History
from wireloom.encoding.tool_writer import PROVIDER_TOOLS
from wireloom.encoding.turn_views import PART_VIEWS, ResultView, TurnView
from wireloom.model.caching import lifetime_seconds

from ..ir import expressions as ir
from ..ir.data import Names
from ..ir.module import Component, Method, Rule, Setting, Template
from ..ir.steps import Act, Argument, When
from ..ir.tree import find
from ..problems import Position
from ..spec.dialects import SCHEMAS
from ..spec.grammar import ROLES
from ..spec.nodes import Node
from .context import Context
from .expressions import ExpressionChecker, Function
from .functions import IN_REQUESTS, Parts
from .models import ModelsChecker
from .scope import Scope, named_in, origin_of
from .settings import instance
from .templates import TemplateChecker, is_directive
from .variables import members, settings_in, variable

# The names that a template reads, and where.
_Reads = Mapping[str, Position]

_REQUEST = variable("request", views.RequestView)
_SETTINGS = members(ir.Member("settings", variable("", ChatRequest).type, _REQUEST), ChatRequest)
# The variables of `body` that carry something, and the runtime's name for what they carry.
_CARRIED_BY_BODY = {
    **{name: name for name in (*views.PLAIN_SETTINGS, "stop", "tools", "tool_choice", "tool_name")},
    "system": "system",
    "metadata": "metadata",
    "output_limit": "max_tokens",
    "kept": "kept",
    "kept_since_user": "kept",
    "schema": "output_schema",
    "strict_tools": "strict",
}
_TOOL_KEYS = ("tool", "body", "headers")
_FILE_SOURCES = {"url": "url", "base64": "bytes", "data_url": "bytes", "file_id": "id"}
# Variables that cost time to work out, and the runtime's name for a template's use of each.
_ON_DEMAND = {
    ("document", "text"): "document.as_text",
    ("result", "value"): "result.as_value",
    ("native_result", "value"): "native_result.as_value",
}
# The actions whose kept data a kind of part can have, where they are not named alike.
_KEPT_BY = {
    "text": ("text", "refusal"),
    **dict.fromkeys(("image", "audio", "video", "document"), ("file",)),
}
# What a template is there to send. Left unread, it would be lost on every call.
_CONTENT = {
    "body": ("messages",),
    "text": ("text",),
    "call": ("name", "arguments"),
    "result": ("text",),
}
_HISTORY_VALUES: dict[str, tuple[Callable[[Any], object], str]] = {
    "call_ids": (
        lambda pattern: re.fullmatch(pattern, "aZ09aZ09a"),
        "a regular expression that nine letters and digits match",
    ),
    "tool_names": (
        lambda pattern: not pattern or re.fullmatch(pattern, "tool_aZ09"),
        "a regular expression that letters, digits and _ match",
    ),
    "native_pairs": (
        lambda fields: len(fields.split()) in (0, 2),
        "two kept fields: a call's id, and a result's reference to it",
    ),
    "cache_lifetimes": (
        lambda names: all(map(lifetime_seconds, names.split())),
        "lifetimes with spaces between them, such as 5m 1h",
    ),
    "beside_results": (
        lambda kinds: PART_VIEWS.keys() >= set(kinds.split()),
        f"some of {' '.join(PART_VIEWS)}",
    ),
    "no_cache_on": (
        lambda kinds: {"tool", *PART_VIEWS} >= set(kinds.split()),
        f"some of tool {' '.join(PART_VIEWS)}",
    ),
}


class EncoderChecker:
    def __init__(self, context: Context, models: ModelsChecker) -> None:
        self._models = models
        self._context = context
        self._problems = context.problems
        self._request = context.tree["request"]
        self._carries = {"cache"} if self._request["caches_by_itself"].value else set()
        settings = {name: _SETTINGS[name] for name in views.PLAIN_SETTINGS}
        self._body_scope = self._scope(_REQUEST, views.RequestView).bind(settings)

    def check(self) -> Component:
        request = self._request
        methods: list[Method] = [*self._refusals(), self._body()]
        messages, parts = request["messages"], request["parts"]
        methods += (self._message(role, messages[role]) for role in ROLES if role in messages)
        methods += (self._part(kind, parts[kind]) for kind in PART_VIEWS if kind in parts)
        if "tool" in request:
            methods.append(self._template("tool", request["tool"], "tool", views.ToolView)[0])
        else:
            self._carries.discard("tools")
        tools = request["provider_tools"]
        methods += (
            self._provider_tool(kind, tools[kind]) for kind in PROVIDER_TOOLS if kind in tools
        )
        if "headers" in request:
            methods.append(self._about_request("headers", request["headers"])[0])
        self._check_history(request["history"])
        settings = (
            Setting("carries", Names(frozenset(self._carries))),
            Setting("history", instance(History, request["history"])),
            Setting("models", self._models.models),
            *(
                Setting(f"{use}_dialect", instance(Dialect, request["schemas"][use]))
                for use in SCHEMAS.keys
            ),
        )
        return Component("Encoder", "RequestEncoder", settings, tuple(methods))

    def _scope(self, owner: ir.Variable, view: type[msgspec.Struct]) -> Scope:
        return Scope({**self._context.options, **self._models.traits}).bind(members(owner, view))

    def _refusals(self) -> list[Rule]:
        steps = []
        for what, node in self._request["refuse"].fields.items():
            checker = ExpressionChecker(node, self._context, IN_REQUESTS)
            test = checker.test(checker.tree, self._body_scope)
            settings = (Argument(name, ir.constant(name)) for name in settings_in(test))
            arguments = (Argument("what", ir.constant(what)), *settings)
            refusal = Act(("refuse",), arguments, origin=origin_of(node, "refuse"))
            steps.append(When(test, (refusal,), origin=origin_of(node)))
        return [Rule("check", (_REQUEST,), tuple(steps), is_hook=True)] if steps else []

    def _body(self) -> Template:
        node = self._request["body"]
        template, reads = self._about_request("body", node)
        for key, field in node.fields.items():
            if is_directive(key) and key != "$spread":
                found, allowed = f"`{key}` stands at the top of the body", "fields, or `$spread`"
                self._problems.add(field.key_position, found, allowed, "move it into a field")
            name = field.value.strip("{}") if isinstance(field.value, str) else ""
            if name in self._body_scope.names and name not in reads:
                found = f"{field.value!r} is sent as it stands, and nothing reads `{name}`"
                allowed = f'${name} for the variable, or $"{field.value}" for the text'
                self._problems.add(field.position, found, allowed, f"write ${name}")
        self._check_content("body", node, reads)
        return template

    def _about_request(self, name: str, node: Node) -> tuple[Template, _Reads]:
        template, reads = self._checked(name, node, (_REQUEST,), self._body_scope)
        self._carries |= {what for name, what in _CARRIED_BY_BODY.items() if name in reads}
        return template, reads

    def _provider_tool(self, kind: str, node: Node) -> Template:
        self._check_tool_keys(node)
        tool = variable("tool", PROVIDER_TOOLS[kind])
        context = variable("context", views.ToolContext)
        options = members(tool, PROVIDER_TOOLS[kind])
        scope = self._scope(context, views.ToolContext).bind(options)
        template, reads = self._checked(f"{kind}_tool", node, (tool, context), scope)
        self._carries |= {f"{kind}.{name}" for name in options if name in reads}
        return template

    def _check_tool_keys(self, node: Node) -> None:
        if not isinstance(node.value, dict):
            found, allowed = f"this tool is {node.describe()}", ", ".join(_TOOL_KEYS)
            self._problems.add(
                node.position, found, f"a mapping of {allowed}", "put it under `tool`"
            )
        for key, child in node.fields.items():
            if key in ("$first", "$value"):
                for option in child.elements:
                    self._check_tool_keys(option)
            elif key not in ("$when", *_TOOL_KEYS):
                self._problems.unknown(
                    child.key_position, "key of a provider's tool", key, _TOOL_KEYS
                )

    def _message(self, role: str, node: Node) -> Template:
        template, reads = self._template(f"{role}_message", node, "turn", TurnView)
        kinds = self._kinds_written_by(template) | {"text"} & reads.keys()
        self._carries |= {f"{role}.{kind}" for kind in kinds}
        return template

    def _kinds_written_by(self, template: Template) -> set[str]:
        # A child spec does without a kind by removing its template.
        return self._request["parts"].fields.keys() & _kinds_named_in(template)

    def _part(self, kind: str, node: Node) -> Template:
        template, reads = self._template(f"{kind}_part", node, "part", PART_VIEWS[kind])
        self._carries |= {f"{kind}.{way}" for name, way in _FILE_SOURCES.items() if name in reads}
        self._carries |= {_ON_DEMAND[kind, name] for name in reads if (kind, name) in _ON_DEMAND}
        if issubclass(PART_VIEWS[kind], ResultView):
            self._carries |= {f"{kind}.{inner}" for inner in self._kinds_written_by(template)}
        self._check_content(kind, node, reads)
        # A misspelt kept field would silently lose a signature.
        actions = _KEPT_BY.get(kind, (kind,))
        kept = {name for action in actions for name in self._context.kept.get(action, ())}
        wanted = {path.removeprefix("kept.") for path in reads if path.startswith("kept.")}
        if kept and wanted - kept:
            kept |= kept_by_rules(self._context.tree["serve"], kind)
        for path, position in reads.items():
            owner, _, name = path.partition(".")
            if owner == "kept" and name and kept and not kept & {"*", name}:
                self._problems.unknown(
                    position, f"kept field of a {kind} part:", name, sorted(kept)
                )
        return template

    def _template(
        self, name: str, node: Node, parameter: str, view: type[msgspec.Struct]
    ) -> tuple[Template, _Reads]:
        owner = variable(parameter, view)
        functions = IN_REQUESTS
        if issubclass(view, TurnView | ResultView):
            functions = {**functions, "parts": Parts(owner, tuple(PART_VIEWS))}
        template, reads = self._checked(name, node, (owner,), self._scope(owner, view), functions)
        self._carries |= {"strict", "is_error", "late"} & reads.keys()
        if "cache" in reads:
            self._carries.add(f"cache.{name}")
        return template, reads

    def _checked(
        self,
        name: str,
        node: Node,
        parameters: tuple[ir.Variable, ...],
        scope: Scope,
        functions: Mapping[str, Function] = IN_REQUESTS,
    ) -> tuple[Template, _Reads]:
        def check() -> tuple[Template, _Reads]:
            checker = TemplateChecker(self._context, functions)
            is_hot = _REQUEST not in parameters
            return checker.method(name, parameters, node, scope, is_hot), checker.reads

        return self._problems.once((name, node, named_in(scope.names.values(), node)), check)

    def _check_history(self, history: Node) -> None:
        for key, (is_valid, allowed) in _HISTORY_VALUES.items():
            node = history[key]
            try:
                valid = node.value is None or is_valid(node.value)
            except (re.error, RecursionError, OverflowError, ValueError):
                valid = False
            if not valid:
                found = f"`{key}` is {node.describe()}"
                fix = "widen it" if key in ("call_ids", "tool_names") else "correct it"
                self._problems.add(node.position, found, allowed, fix)

    def _check_content(self, kind: str, node: Node, reads: Container[str]) -> None:
        # A broken expression reads nothing, and a kept part may go back whole.
        if self._problems.found or "kept" in reads:
            return
        for name in _CONTENT.get(kind, ()):
            if name not in reads:
                found = f"`{kind}` does not read `{name}`, which would never be sent"
                allowed = f"a template that reads `{name}`"
                self._problems.add(node.key_position, found, allowed, f"add ${name}")


@lru_cache(maxsize=1024)
def _kinds_named_in(template: Template) -> frozenset[str]:
    calls = (call for call in find(ir.Call, template) if call.name == "parts")
    kinds = find(ir.Constant, tuple(call.arguments for call in calls))
    return frozenset(str(kind.value) for kind in kinds)


@lru_cache(maxsize=4096)  # every child of a served spec asks the same
def kept_by_rules(node: Node, action: str) -> frozenset[str]:
    """The fields that the rules under `node` name in the `keep` of this action."""
    inner = (kept_by_rules(each, action) for each in node.fields.values() if each.fields)
    return frozenset(node[action]["keep"].fields).union(*inner)
