"""Turns the arguments of `chat` and `stream` into a `ChatRequest`."""

from collections.abc import Callable, Mapping, Sequence
from itertools import filterfalse
from types import FunctionType
from typing import Any, TypedDict

import msgspec

from ..encoding.reasoning import SETTINGS as REASONING
from ..model.messages import Message, as_history
from ..model.provider_tools import ProviderTool, identity_of
from ..model.request import ChatRequest, OutputSchema, Tool
from ..transport.base import Timeout

Prompt = str | Message | Sequence[Message] | ChatRequest


class HttpSettings(TypedDict, total=False):
    """The settings that every kind of call takes."""

    timeout: float | Timeout | None
    headers: Mapping[str, str] | None


class ExtractSettings(HttpSettings, total=False):
    """`Settings`, but for the schema of the answer."""

    system: str | None
    tools: Sequence[Tool | ProviderTool | Callable[..., Any]] | None
    tool_choice: str | None
    parallel_tool_calls: bool | None
    max_tokens: int | None
    temperature: float | None
    top_p: float | None
    top_k: int | None
    seed: int | None
    presence_penalty: float | None
    frequency_penalty: float | None
    stop: Sequence[str] | None
    reasoning_effort: str | None
    reasoning_budget: int | None
    extra_body: Mapping[str, Any] | None
    user_id: str | None
    metadata: Mapping[str, str] | None
    cache_key: str | None
    logprobs: bool | None
    top_logprobs: int | None
    service_tier: str | None
    json_mode: bool | None
    cache: bool | str


class Settings(ExtractSettings, total=False):
    """The keywords of `chat` and `stream`: the fields of `ChatRequest`, and three for the call."""

    output_schema: OutputSchema | dict[str, Any] | type[Any] | None


class AddedTools(tuple[Tool | ProviderTool, ...]):
    """As `tools`, they keep the provider tools in the defaults of whichever client is asked."""

    def joined_with(self, defaults: Sequence[object]) -> list[Tool | ProviderTool]:
        own = {identity_of(tool) for tool in self if isinstance(tool, ProviderTool)}
        usual = (tool for tool in defaults if isinstance(tool, ProviderTool))
        return [*self, *(tool for tool in usual if identity_of(tool) not in own)]


_NUMBERS = frozenset(
    {"max_tokens", "temperature", "top_p", "top_k", "seed", "presence_penalty"}
    | {"frequency_penalty", "reasoning_budget", "top_logprobs"}
)
_TOOLS = (Tool, ProviderTool)
# Keywords of other libraries' calls.
_ELSEWHERE = {
    "stream": "call stream() in place of chat()",
    "model": "a client has one model, so call connect() for another",
    "response_format": "use output_schema= or json_mode=True",
}


def check_names(settings: Mapping[str, Any]) -> None:
    for name in filterfalse(Settings.__optional_keys__.__contains__, settings):
        from difflib import get_close_matches  # slow to import

        close = get_close_matches(name, Settings.__optional_keys__, n=1)
        hint = f"did you mean {close[0]!r}?" if close else "extra_body= sends any field as it is"
        raise TypeError(f"there is no setting {name!r}; {_ELSEWHERE.get(name, hint)}")


def check_settings(settings: Mapping[str, Any]) -> None:
    """The names, and the mistakes in values that would otherwise fail far from their cause."""
    check_names(settings)
    for name, value in settings.items():
        if name in _NUMBERS and isinstance(value, str):  # as from an environment variable
            raise TypeError(f"{name} is a number, not the text {value!r:.40}")
    if "tools" in settings and (isinstance(tools := settings["tools"], _TOOLS) or callable(tools)):
        raise TypeError("tools is a list, even for one tool")


def with_defaults(
    prompt: Prompt, settings: Mapping[str, Any], defaults: Mapping[str, Any]
) -> Mapping[str, Any]:
    """`settings`, and the defaults for what neither they nor a `ChatRequest` as the prompt set."""
    given = {name for name, value in settings.items() if value is not None}
    if isinstance(prompt, ChatRequest):
        given.update(name for name in (*defaults, *REASONING) if _sets(prompt, name))
    if not given.isdisjoint(REASONING):  # a level and a budget are two ways to say one thing
        given.update(REASONING)
    if isinstance(tools := settings.get("tools"), AddedTools):
        settings = {**settings, "tools": tools.joined_with(defaults.get("tools") or ())}
    return {**{name: value for name, value in defaults.items() if name not in given}, **settings}


def request_of(prompt: Prompt, settings: Mapping[str, Any]) -> ChatRequest:
    """`settings` replace the fields of a `ChatRequest` given as the prompt."""
    if isinstance(prompt, ChatRequest) and not settings:
        return prompt
    check_settings(settings)
    request = prompt if isinstance(prompt, ChatRequest) else ChatRequest(_messages(prompt))
    changes = {k: v for k, v in settings.items() if k not in ("system", "timeout", "headers")}
    if (system := settings.get("system")) not in (None, ""):
        changes["messages"] = [Message.system(system), *request.messages]
    if "tools" in changes:
        changes["tools"] = [_tool(tool) for tool in changes["tools"] or ()]
    if "stop" in changes:
        stop = changes["stop"]
        changes["stop"] = (stop.tolist() if hasattr(stop, "tolist") else stop) or ()
    if changes.get("output_schema") is not None:
        changes["output_schema"] = _schema(changes["output_schema"])
    return msgspec.structs.replace(request, **changes) if changes else request


def _sets(request: ChatRequest, name: str) -> bool:
    value = getattr(request, name, None)
    # A 0 or a False is a choice, except in `cache`, where False is the default.
    return bool(value) if name in ("cache", "tools", "stop") else value is not None


def _messages(prompt: str | Message | Sequence[Message]) -> list[Message]:
    if isinstance(prompt, str):
        return [Message.user(prompt)]
    return [prompt] if isinstance(prompt, Message) else as_history(prompt)


def _tool(tool: Tool | ProviderTool | Callable[..., Any]) -> Tool | ProviderTool:
    if type(tool) is FunctionType:  # the usual case, and the quickest to test for
        return Tool.from_function(tool)
    if isinstance(tool, _TOOLS):
        return tool
    if isinstance(tool, type) and issubclass(tool, ProviderTool):
        raise TypeError(f"pass {tool.__name__}(), not the class")
    if not callable(tool):
        raise TypeError(f"a tool is a Tool or a function, not a {type(tool).__name__}")
    return Tool.from_function(tool)


def _schema(schema: Any) -> OutputSchema:
    if isinstance(schema, OutputSchema):
        return schema
    if isinstance(schema, dict):
        return OutputSchema(schema)
    from ..model.structured import schema_of  # slow to import

    return schema_of(schema)
