"""Settings that do not fit a wire or a model, and how one is left out of a request."""

from typing import Any

from msgspec.structs import replace

from ..model.request import HINTS, ChatRequest, Tool
from .views import PLAIN_SETTINGS

# Of settings that cannot go together, the one that is latest here is kept. A program relies on
# the form of an answer more than on how it was sampled. "strict" stands for every `Tool.strict`.
_KEPT_LONGEST = (
    "reasoning_budget",
    "reasoning_effort",
    "strict",
    "tool_choice",
    "output_schema",
    "max_tokens",
    "tools",
)
SETTINGS = (
    *(name for name in reversed(PLAIN_SETTINGS) if name not in (*_KEPT_LONGEST, *HINTS)),
    "stop",
    *_KEPT_LONGEST,
)


class Misfit(Exception):
    """The request cannot be sent as it is, but perhaps it can without one of `settings`."""

    def __init__(self, what: str, *settings: str) -> None:
        self.what = what
        self.settings = settings

    def setting_to_drop(self, request: ChatRequest) -> str | None:
        names = set(self.settings)
        # One of these may have been restated as the other.
        if names & {"reasoning_budget", "reasoning_effort"}:
            names |= {"reasoning_budget", "reasoning_effort"}
        return next((n for n in SETTINGS if n in names and value_of(request, n) is not None), None)


def value_of(request: ChatRequest, name: str) -> Any:
    """A setting's value, or `None` if the caller did not give it."""
    if name == "strict":
        return any(isinstance(tool, Tool) and tool.strict for tool in request.tools) or None
    value = getattr(request, name)
    # Not `==`, which numpy's numbers answer with an array.
    return None if isinstance(value, (tuple, list)) and not value else value


def without(request: ChatRequest, name: str) -> ChatRequest:
    if name == "strict":
        tools = [
            replace(tool, strict=False) if isinstance(tool, Tool) else tool
            for tool in request.tools
        ]
        return replace(request, tools=tools)
    if name == "tools":
        # The settings that are about tools mean nothing without them.
        return replace(request, tools=(), tool_choice=None, parallel_tool_calls=None)
    return replace(request, **{name: () if name == "stop" else None})
