"""Runs the examples in a spec, and proves its quirks with them."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import msgspec

import wireloom
import wireloom.kit
from wireloom import CallMode, ChatResponse, LlmError, Message, Provider
from wireloom.client.endpoint import Endpoint
from wireloom.client.operations import plan
from wireloom.model.limits import DEFAULT_LIMITS

from .. import build
from ..problems import Problem, SpecError
from ..spec.library import Library
from ..spec.nodes import Node
from .example_inputs import body_of, encoded, frames_of, request_of
from .served import as_read, as_served

# What a badly written example raises.
UNRUNNABLE = (ValueError, TypeError, LookupError)


@dataclass
class Outcome:
    """What an example gave. After an error, `response` is its `partial`."""

    response: ChatResponse | None = None
    sent: dict[str, Any] | None = None
    dropped: tuple[str, ...] = ()
    error: LlmError | None = None
    headers: dict[str, str] | None = None
    result: Any = None
    read: dict[str, Any] | None = None
    served: Any = None


def check_examples(library: Library, name: str) -> list[Problem]:
    """Run a spec's own examples, and each of its own quirks' with the quirk and without."""
    # Traced code does the same, and `check` needs it anyway.
    loaded = build.load(library, name, is_traced=True)
    problems = []
    for label, example in loaded.spec.own["examples"].fields.items():
        problems += _failures(loaded, example, f"the example {label}")
    for quirk in loaded.spec.quirks.values():
        if quirk.declared_in != name:
            continue
        example, is_on = quirk.node["example"], quirk.applied_in is not None
        try:
            switched = build.load(library, name, quirks={quirk.name: not is_on}, is_traced=True)
        except SpecError as error:
            fix = "make each quirk stand alone, so that it can be switched off"
            reason = f"switching the quirk {quirk.name} breaks the spec: {error.problems[0].found}"
            problems.append(Problem(quirk.node.key_position, reason, fix=fix))
            continue
        with_it, without = (loaded, switched) if is_on else (switched, loaded)
        problems += _failures(with_it, example, f"the example of the quirk {quirk.name}")
        if not _failures(without, example, ""):
            found = f"the example of the quirk {quirk.name} passes without the quirk"
            fix = "remove the quirk, or give an example that needs it"
            problems.append(Problem(example.key_position, found, fix=fix))
    return problems + list(_check_model_rules(loaded))


def _check_model_rules(loaded: build.Loaded) -> Iterator[Problem]:
    """Run the example of each rule that is the spec's to prove, with the rule and without."""
    spec, provider = loaded.spec, loaded.provider
    own = spec.own["models"]
    sections: dict[str | None, Node] = {None: own["rules"]}
    for name in spec.tree["models"]["families"].strings():
        sections[name] = spec.families[name].document["rules"]
    for family, rules in sections.items():
        for name, rule in rules.fields.items():
            example = rule["example"]
            is_listed = family is None or family in own["families"].strings()
            runs_here = example["on"].value == spec.name if "on" in example else is_listed
            if "example" not in rule or not runs_here:
                continue
            yield from _failures(loaded, example, f"the example of the rule {name}")
            without = replace(loaded, provider=_without_rule(provider, family, name))
            if not _failures(without, example, ""):
                found = f"the example of the rule {name} passes without the rule"
                fix = "remove the rule, or give an example that needs it"
                yield Problem(example.key_position, found, fix=fix)


def _without_rule(provider: Provider, family: str | None, name: str) -> Provider:
    def trimmed(owner: Any) -> Any:
        return msgspec.structs.replace(owner, rules=wireloom.kit.without(owner.rules, name))

    models = provider.encoder.models
    families = tuple(trimmed(each) if each.name == family else each for each in models.families)
    models = msgspec.structs.replace(models, families=families) if family else trimmed(models)
    encoder = type("Encoder", (provider.encoder,), {"models": models})
    return msgspec.structs.replace(provider, encoder=encoder)


def run_once(loaded: build.Loaded, example: Node) -> Outcome:
    """Several checks share one run of an example. `loaded.reached` is left with its marks."""
    outcome, loaded.reached[:] = _outcome_and_marks(loaded, example)
    return outcome


@lru_cache(maxsize=256)
def _outcome_and_marks(loaded: build.Loaded, example: Node) -> tuple[Outcome, list[build.Mark]]:
    loaded.reached.clear()
    return run_example(loaded.provider, example), loaded.reached[:]


def run_example(provider: Provider, example: Node) -> Outcome:
    outcome, options = Outcome(), example["options"].plain() or {}
    try:
        if "serves" in example["expect"]:
            outcome.served = as_served(provider, _answer_of(provider, example, options))
        if "client_sends" in example:
            body, path = encoded(example["client_sends"].plain()), example["client_path"].value
            incoming = wireloom.read_request(provider, body, path=path or "")
            outcome.read = as_read(incoming)
            if "sends" in example["expect"]:
                mode = CallMode.STREAM if incoming.stream else CallMode.ONCE
                encoder = provider.new_encoder(provider.resolve_options(options, {}))
                outcome.sent = encoder.encode(incoming.request, incoming.model, mode)
        if "status" in example:
            raise _http_error(provider, example)
        if "operation" in example:
            _run_operation(provider, example, outcome)
        elif "body" in example:
            outcome.response = wireloom.parse(provider, body_of(example), **options)
        elif "stream" in example:
            read: Any = wireloom.replay if provider.framer else wireloom.replay_events
            outcome.response = read(provider, frames_of(provider, example), **options).collect()
        if "request" in example:
            settings = example["request"].plain()
            model = settings.pop("model", "model")
            mode = CallMode.STREAM if settings.pop("stream", False) else CallMode.ONCE
            maker_of = provider.maker_of if settings.pop("own_address", False) else None
            profile = provider.encoder.models.profile(model, settings.pop("like", None), maker_of)
            drops = settings.pop("unsupported", None) == "drop"
            encoder = provider.new_encoder(provider.resolve_options(options, {}), profile, drops)
            outcome.sent = encoder.encode(request_of(settings, outcome.response), model, mode)
            outcome.dropped = encoder.dropped
            outcome.headers = encoder.added_headers.alone()
    except LlmError as error:
        outcome.error, outcome.response = error, error.partial
    return outcome


def _http_error(provider: Provider, example: Node) -> LlmError:
    headers = {k.lower(): v for k, v in (example["headers"].plain() or {}).items()}
    return provider.errors.from_http(example["status"].value, headers, body_of(example))


def _answer_of(
    provider: Provider, example: Node, options: dict[str, Any]
) -> ChatResponse | wireloom.ChatStream | LlmError:
    if "status" in example:
        return _http_error(provider, example)
    if "body" in example:
        return wireloom.parse(provider, body_of(example), **options)
    return wireloom.replay(provider, frames_of(provider, example), **options)


def _run_operation(provider: Provider, example: Node, outcome: Outcome) -> None:
    """Every request gets the example's body as its answer. `outcome.sent` is the first one's."""
    arguments = example["operation"].plain()
    name, model = arguments.pop("name"), arguments.pop("model", "model")
    if "chat" in arguments:
        arguments["chat"] = request_of(arguments["chat"], None)
    endpoint = Endpoint(
        provider,
        model,
        api_key="example",
        base_url="http://localhost",
        headers={},
        options=example["options"].plain() or {},
        environ={},
    )
    steps, parsed = plan(endpoint, DEFAULT_LIMITS, name, dict, arguments), None
    try:
        while True:
            request, parse = steps.send(parsed)
            outcome.sent = outcome.sent or json.loads(request.body or "null")
            parsed = parse(body_of(example))
    except StopIteration as end:
        outcome.result = end.value


def _failures(loaded: build.Loaded, example: Node, what: str) -> list[Problem]:
    try:
        outcome = run_once(loaded, example)
    except UNRUNNABLE as error:
        return [Problem(example.key_position, f"{what} cannot be run: {error}")]
    expect = example["expect"]
    if not expect.fields:
        return [Problem(expect.key_position, f"{what} expects nothing", fix="say what it gives")]
    if "sends" in expect and not example.fields.keys() & {"request", "client_sends", "operation"}:
        found = f"{what} expects `sends`, but has no `request`"
        return [Problem(expect["sends"].key_position, found, fix="add `request: {}`")]
    if outcome.error and "error" not in expect:
        found = f"{what} fails with {type(outcome.error).__name__}: {outcome.error}"
        return [Problem(example.key_position, found)]
    return [
        Problem(node.key_position, f"{what} gives {label} = {got!r}, not {node.plain()!r}")
        for label, node, got in _observations(expect, outcome)
        if got != node.plain()
    ]


def _observations(expect: Node, outcome: Outcome) -> Iterator[tuple[str, Node, Any]]:
    response = outcome.response or ChatResponse(Message.assistant())
    documents = {"sends": outcome.sent, "reads": outcome.read, "serves": outcome.served}
    documents["gives"] = outcome.result
    for key, node in expect.fields.items():
        wanted = node.plain()
        if key in documents:
            for path, value in node.fields.items():
                yield path, value, _at(documents[key], path)
        elif key == "sends_headers":
            yield key, node, outcome.headers
        elif key == "dropped":
            yield key, node, list(outcome.dropped)
        elif key == "error":
            yield key, node, outcome.error and type(outcome.error).__name__
        elif key == "error_contains":
            yield key, node, wanted if wanted in str(outcome.error or "") else str(outcome.error)
        elif key == "finish_reason":
            yield key, node, response.finish_reason and str(response.finish_reason)
        elif key == "parts":
            yield key, node, [type(part).__name__ for part in response.message.parts]
        elif key == "invalid_tool_calls":
            yield key, node, len(response.invalid_tool_calls)
        else:
            yield key, node, _like(wanted, getattr(response, key))


def _like(wanted: Any, got: Any) -> Any:
    """`got`, with only the fields that the example names."""
    if isinstance(got, list) and len(got) == len(wanted):
        return [_like(*pair) for pair in zip(wanted, got, strict=True)]
    if isinstance(got, msgspec.Struct):
        return {name: getattr(got, name, "(no such field)") for name in wanted}
    return got


def _at(value: Any, path: str) -> Any:
    for step in path.split("."):
        if isinstance(value, list) and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value
