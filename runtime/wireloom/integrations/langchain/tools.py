"""LangChain's tools and output schemas as wireloom's."""

import re
from collections.abc import AsyncIterator, Iterator, Mapping
from typing import Any

from langchain_core.exceptions import OutputParserException
from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableGenerator
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_json_schema, convert_to_openai_tool

from ...model.provider_tools import NativeTool, ProviderTool
from ...model.request import OutputSchema, Tool
from .history import cache_marker_of

_OWN_TOOLS = Tool | ProviderTool


def bindable(tool: Any, strict: bool | None, provider: str) -> Any:
    """A function in the dict form that LangGraph looks for, or one of wireloom's own tools."""
    is_bound = type(tool) is dict and tool.get("type") == "function" and "function" in tool
    if is_bound or isinstance(tool, _OWN_TOOLS):
        return tool
    # A JSON schema has a type too.
    if isinstance(tool, Mapping) and tool.get("type") not in (None, "function", "object"):
        return NativeTool(provider, dict(tool))
    definition = convert_to_openai_tool(tool, strict=strict)
    if "function" not in definition:
        flat = {name: value for name, value in definition.items() if name != "type"}
        if definition["type"] != "function":
            return NativeTool(provider, definition)
        definition = {"type": "function", "function": flat}
    extras = tool.extras if isinstance(tool, BaseTool) else tool
    if isinstance(extras, Mapping) and "cache_control" in extras:
        definition = {**definition, "cache_control": extras["cache_control"]}
    return definition


def wireloom_tool(tool: Any, provider: str) -> Tool | ProviderTool:
    tool = bindable(tool, None, provider)
    if isinstance(tool, _OWN_TOOLS):
        return tool
    function = tool["function"]
    return Tool(
        function["name"],
        function.get("description") or "",
        function.get("parameters") or Tool("").parameters,
        bool(function.get("strict")),
        cache_marker_of(tool),
    )


def tool_choice_of(choice: object) -> str | None:
    if isinstance(choice, Mapping):
        choice = choice.get("function", choice).get("name") or choice.get("type")
    if choice is True or choice == "any":
        return "required"
    return str(choice) if choice and choice != "auto" else None


def output_schema_of(schema: Any, strict: bool | None = None) -> OutputSchema:
    """For a class, a JSON schema, a function's definition, or LangChain's `response_format`."""
    if isinstance(schema, OutputSchema):
        return schema
    if isinstance(schema, Mapping):
        if schema.get("type") in ("json_object", "text"):
            raise ValueError("wireloom asks for JSON by its schema; pass one as the format")
        schema = schema.get("json_schema", schema)
        if "schema" in schema:
            strict = schema.get("strict") if strict is None else strict
            return OutputSchema(schema["schema"], schema.get("name", "output"), bool(strict))
    is_plain = isinstance(schema, dict) and not schema.keys() & {"name", "function"}
    json_schema = schema if is_plain else convert_to_json_schema(schema)
    name = re.sub("[^a-zA-Z0-9_-]", "_", json_schema.get("title", "output"))[:64]
    return OutputSchema(json_schema, name, bool(strict))


def only_whole_answers() -> RunnableGenerator[AIMessage, AIMessage]:
    """It goes before a parser. LangChain's parsers complete JSON that was cut, and return it."""

    def check_each(messages: Iterator[AIMessage]) -> Iterator[AIMessage]:
        for message in messages:
            yield _checked(message)

    async def acheck_each(messages: AsyncIterator[AIMessage]) -> AsyncIterator[AIMessage]:
        async for message in messages:
            yield _checked(message)

    return RunnableGenerator(check_each, acheck_each, name="only_whole_answers")


def _checked(message: AIMessage) -> AIMessage:
    reason = message.response_metadata.get("normalized_finish_reason")
    if reason in ("length", "content_filter"):
        problem = f"the answer was cut short; its finish reason is {reason}"
    elif reason == "error":
        problem = "the arguments of the model's call are not a JSON object"
    else:
        return message
    raise OutputParserException(problem, llm_output=message.text)
