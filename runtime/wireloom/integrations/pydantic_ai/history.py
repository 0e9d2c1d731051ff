"""Reads pydantic-ai's messages as wireloom's."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from msgspec.structs import replace
from pydantic_ai import UnsupportedSettingWarning
from pydantic_ai import messages as ai
from pydantic_ai.models import download_item

from ...model import jsontext, parts
from ...model.caching import CacheMarker
from ...model.errors import UnsupportedError
from ...model.messages import Message
from .. import frameworks
from ..frameworks import KEY, NO_STATE, Calls, PartState

_FAILED = ("failed", "retried")


class History:
    """With `downloads`, pydantic-ai fetches each file that is given by its URL."""

    def __init__(self, downloads: bool) -> None:
        self.messages: list[Message] = []
        self.has_urls = False
        self._downloads = downloads
        self._calls = Calls()

    async def read(self, messages: Sequence[ai.ModelMessage]) -> None:
        for message in messages:
            if isinstance(message, ai.ModelResponse):
                self._calls = Calls()
                self.messages.append(self._response(message))
                continue
            for part in message.parts:
                if isinstance(part, ai.UserPromptPart):
                    await self._add_prompt(part.content)
                elif isinstance(part, ai.ToolReturnPart):
                    content = await self._result_content(part)
                    self._add_result(part.tool_call_id, part.tool_name, content, part.outcome)
                elif isinstance(part, ai.SystemPromptPart):
                    self.messages.append(Message.system(str(part.content)))
                else:
                    # `Model.prepare_messages` rewrites every other kind as one of those.
                    raise UnsupportedError(f"a {type(part).__name__} needs prepare_messages first")

    def add_instructions(
        self, instructions: Sequence[ai.InstructionPart], cache: CacheMarker
    ) -> bool:
        """They follow the system prompts. Returns whether `cache` found a place among these."""
        roles = (n for n, message in enumerate(self.messages) if message.role != "system")
        start = next(roles, len(self.messages))
        self.messages[start:start] = [Message.system(str(part.content)) for part in instructions]
        dynamic = (n for n, part in enumerate(instructions) if part.dynamic)
        stable = start + next(dynamic, len(instructions))
        if cache and stable:
            self.messages[stable - 1] = replace(self.messages[stable - 1], cache=cache)
        return stable > 0

    async def _add_prompt(self, content: str | Sequence[ai.UserContent]) -> None:
        pending: list[parts.Part] = []
        for item in [content] if isinstance(content, str) else content:
            if isinstance(item, str):
                pending.append(parts.Text(str(item)))
            elif isinstance(item, ai.TextContent):
                pending.append(parts.Text(item.content))
            elif isinstance(item, ai.CachePoint):
                # A marker belongs to a whole message, so the message ends here.
                self.messages.append(Message("user", tuple(pending), item.ttl))
                pending = []
            else:
                pending.append(await self._file(item))
        if pending:
            self.messages.append(Message("user", tuple(pending)))

    def _add_result(
        self, id: str, name: str, content: list[parts.ResultPart], outcome: str
    ) -> None:
        result = self._calls.result(id, name, content, outcome in _FAILED)
        self.messages.append(Message("tool", (result,)))

    async def _result_content(self, part: ai.ToolReturnPart) -> list[parts.ResultPart]:
        if type(part.content) is str:
            return [parts.Text(part.content)]
        if not part.files:
            text = str(part.model_response_str(wrap_if_error=False))
            is_text = part.content is None or isinstance(part.content, str)
            return [parts.Text(text) if is_text else parts.Json(text)]
        content: list[parts.ResultPart] = []
        for item in part.content_items(mode="jsonable", wrap_if_error=False):
            if isinstance(item, ai.BinaryContent | ai.FileUrl | ai.UploadedFile):
                content.append(await self._file(item))
            elif isinstance(item, str):
                content.append(parts.Text(str(item)))
            else:
                content.append(parts.Json(jsontext.dumps(item)))
        return content

    async def _file(self, item: ai.BinaryContent | ai.FileUrl | ai.UploadedFile) -> parts.File:
        if item.vendor_metadata:
            message = "wireloom does not send a file's `vendor_metadata`"
            warnings.warn(message, UnsupportedSettingWarning, stacklevel=2)
        if isinstance(item, ai.BinaryContent):
            return parts.File(item.media_type, item.data)
        if isinstance(item, ai.UploadedFile):
            return parts.File.from_id(item.file_id, item.media_type)
        if item.force_download or self._downloads:
            fetched = await download_item(item, data_format="bytes")
            return parts.File(fetched["data_type"], fetched["data"])
        self.has_urls = True
        try:
            return parts.File(item.media_type, url=item.url)
        except ValueError:
            if not isinstance(item, ai.ImageUrl):
                raise
            return parts.File("image/jpeg", url=item.url)  # the provider reads the real type

    def _response(self, response: ai.ModelResponse) -> Message:
        content = [made for part in response.parts for made in self._parts(part)]
        details = response.provider_details or {}
        if KEY in details and (refusal := details.get("refusal")):
            content.append(parts.Refusal(refusal, _state(details, f"{KEY}_refusal").opaque))
        return Message("assistant", tuple(content), opaque=_state(details).opaque)

    def _parts(self, part: ai.ModelResponsePart) -> Iterator[parts.Part]:
        state = _state(part.provider_details)
        if isinstance(part, ai.TextPart):
            yield parts.Text(part.content, state.opaque)
        elif isinstance(part, ai.ToolCallPart):
            yield self._calls.add(part.tool_call_id, part.tool_name, call_arguments(part), state)
        elif isinstance(part, ai.ThinkingPart):
            if state is not NO_STATE:
                yield frameworks.reasoning_from(part.content, state)
            else:
                # With an id, the signature is some other kind of data, such as encrypted text.
                signature = None if part.id else part.signature
                yield frameworks.foreign_reasoning(part.content, signature, part.provider_name)
        elif isinstance(part, ai.FilePart):
            yield parts.File(part.content.media_type, part.content.data, opaque=state.opaque)
        elif isinstance(part, ai.NativeToolCallPart):
            yield from frameworks.native_from(part.args_as_dict(), state)
        elif isinstance(part, ai.NativeToolReturnPart):
            yield from frameworks.native_from(part.content, state)
        elif isinstance(part, ai.CompactionPart) and part.content:
            yield parts.Text(part.content)


def _state(details: Mapping[str, Any] | None, key: str = KEY) -> PartState:
    return frameworks.load_state(details[key]) if details and key in details else NO_STATE


def call_arguments(part: ai.ToolCallPart) -> dict[str, Any] | str:
    """They are text if they are not a JSON object."""
    try:
        return parts.arguments_object(part.args)
    except ValueError:
        return str(part.args)
