"""Writes answers, streams and errors as a wire's own server would."""

from collections.abc import AsyncIterator, Iterator
from itertools import count
from typing import Any

import msgspec

from ..model import events, jsontext, parts
from ..model.errors import LlmError, UnsupportedError
from ..model.response import ChatResponse
from ..provider.definition import Provider
from ..provider.registry import ProviderLike, get_provider
from ..wire.driver import DELTAS
from ..wire.framing.base import Frame
from ..wire.stream import ChatStream
from . import views
from .definition import serving_of
from .sequence import PartSequence
from .writer import AnswerWriter, failure_of


def write_response(provider: ProviderLike, response: ChatResponse, *, model: str = "") -> bytes:
    """The body that `provider` would answer with. `model` replaces the name in `response`."""
    if response.finish_reason is None:
        raise ValueError("this is the partial answer of an error; write the error instead")
    writer = new_writer(provider, model or response.model or "", response.id)
    call_ids: set[str | None] = set()
    for part in response.message.parts:
        view: views.AnswerPart | None = None
        if isinstance(part, parts.Reasoning):
            view = views.AnswerReasoning(text=part.text)
            view = view if writer.sign_reasoning(view, part) or part.text else None
        elif isinstance(part, parts.Text | parts.Refusal):
            kind = views.AnswerText if isinstance(part, parts.Text) else views.AnswerRefusal
            view = kind(text=part.text)
            writer.sign_text(view, part.opaque)
            view = view if part.text or view.kept or view.sealed else None
        elif isinstance(part, parts.ToolCall):
            id = None if part.id in call_ids else part.id
            bearer, view = writer.call(id, part.name, part.opaque)
            if bearer:
                writer.place(bearer)
            view.text, view.arguments = jsontext.dumps(part.arguments), part.arguments
            call_ids.add(part.id)
        elif isinstance(part, parts.Citation):
            writer.cite(part)
        elif isinstance(part, parts.File | parts.Native):
            view = writer.whole(part)
        if view is not None:
            writer.place(view)
    return encode(writer.body(writer.answer(response)))


def write_error(provider: ProviderLike, error: LlmError) -> tuple[int, bytes]:
    """The HTTP status and the body with which `provider` would report `error`."""
    writer, failure = new_writer(provider), failure_of(error)
    write_status, write_body = writer.template("error_status"), writer.template("error_body")
    failure.status = (write_status and write_status(failure)) or failure.status
    return failure.status, encode(write_body(failure) if write_body else failure)


def write_stream(provider: ProviderLike, stream: ChatStream, *, model: str = "") -> "WrittenStream":
    """The bytes that `provider` would stream, frame by frame, for `for` or `async for`.

    An error in `stream` is written as that wire's own in-band error, and is not raised.
    """
    return WrittenStream(StreamWriter(provider, stream, model), stream)


class _Frames:
    """Turns the values of templates into a stream's bytes, and holds those until they are taken."""

    def __init__(self, provider: Provider) -> None:
        framer = provider.new_framer()
        if framer is None:
            raise UnsupportedError(f"the frames of {provider.name} are objects, and not bytes")
        self._write = framer.write
        self._serving = serving_of(provider)
        self._numbers = count()
        self._held: list[bytes] = []

    def add(self, value: Any) -> None:
        """`value` is a frame's JSON or text, a list of those, or null."""
        if isinstance(value, dict):
            serving = self._serving
            if serving.sequence_in:
                value = {**value, serving.sequence_in: next(self._numbers)}
            name = value.get(serving.event_name_in, "")
            self._held.append(self._write(Frame(encode(value), name)))
        elif isinstance(value, list):
            for frame in value:
                self.add(frame)
        elif value is not None:
            text = value.encode() if isinstance(value, str) else encode(value)
            self._held.append(self._write(Frame(text)))

    def take(self) -> list[bytes]:
        frames, self._held = self._held, []
        return frames


class StreamWriter:
    """Takes one stream's events, and gives the frames for each. It does no I/O."""

    def __init__(self, provider: ProviderLike, stream: ChatStream, model: str = "") -> None:
        found = get_provider(provider)
        self._frames = _Frames(found)
        self._writer = new_writer(found, model)
        self._stream = stream
        self._writer.streamed = True
        self._sequence = PartSequence(self._writer, self._frames.add)
        self._has_started = False

    def event(self, event: events.StreamEvent) -> list[bytes]:
        """Raises `LlmError` if the event contradicts what has been written."""
        if not self._has_started:
            self._start()
        if type(event) in DELTAS or isinstance(event, events.PartEvent):
            self._sequence.add(event)
        return self._frames.take()

    def end(self, response: ChatResponse) -> list[bytes]:
        self._start()
        self._sequence.finish()
        self._writer.model = self._writer.model or response.model or ""
        self._run("stream_end", self._writer.answer(response))
        return self._frames.take()

    def error(self, error: LlmError) -> list[bytes]:
        self._start()
        self._run("stream_error", failure_of(error))
        return self._frames.take()

    def keep_alive(self) -> list[bytes]:
        """Frames that a client ignores, to send during a silence."""
        self._start()
        self._run("stream_keep_alive")
        return self._frames.take()

    def _start(self) -> None:
        if not self._has_started:
            self._has_started = True
            # A client may give the id back to the upstream, to continue a stored conversation.
            self._writer.response_id = self._stream.response_id or self._writer.response_id
            self._run("stream_start")

    def _run(self, template: str, *view: object) -> None:
        if write := getattr(self._writer, template, None):
            self._frames.add(write(*view))


class WrittenStream:
    """It reads its stream only as fast as it is read itself, and closes it when left early."""

    def __init__(self, writer: StreamWriter, stream: ChatStream) -> None:
        self._writer = writer
        self._stream = stream

    def __iter__(self) -> Iterator[bytes]:
        with self._stream as stream:
            try:
                for event in stream:
                    yield from self._writer.event(event)
                yield from self._writer.end(stream.response)
            except LlmError as error:
                yield from self._writer.error(error)

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async with self._stream as stream:
            try:
                async for event in stream:
                    for frame in self._writer.event(event):
                        yield frame
                frames = self._writer.end(stream.response)
            except LlmError as error:
                frames = self._writer.error(error)
            for frame in frames:
                yield frame


def new_writer(
    provider: ProviderLike, model: str = "", response_id: str | None = None
) -> AnswerWriter:
    found = get_provider(provider)
    return serving_of(found).writer(found.service or found.name, model, response_id)


def encode(value: object) -> bytes:
    try:
        return msgspec.json.encode(value)
    except UnicodeEncodeError:  # half a surrogate pair
        return jsontext.encode(value)
