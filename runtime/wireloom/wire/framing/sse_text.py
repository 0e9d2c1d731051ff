"""Server-sent events whose data is plain text."""

from __future__ import annotations

from collections.abc import Iterator

import msgspec

from ...model import jsontext
from .base import Frame
from .sse import SseFramer


class TextSseFramer(SseFramer):
    """Each frame is the JSON object `{"data": TEXT}`, so that events can declare it as a field."""

    keeps_blank_data = True
    # So that a first bracket does not make the body a JSON array.
    _has_begun = True

    def feed(self, chunk: bytes, /) -> Iterator[Frame]:
        return map(_as_object, super().feed(chunk))

    def finish(self) -> Iterator[Frame]:
        """Text that EOF cut looks like whole text, so only a finished line counts."""
        return iter(()) if self._tail else map(_as_object, super().finish())

    def write(self, frame: Frame) -> bytes:
        """`frame` holds the text, or the object that `feed` gives for it."""
        try:
            text = jsontext.loads(frame.data)["data"].encode()
        except (ValueError, LookupError, TypeError, AttributeError):
            text = frame.data
        return super().write(Frame(text + b"\n", frame.name, frame.channel))


def _as_object(frame: Frame) -> Frame:
    if not frame.channel:
        frame.data = msgspec.json.encode({"data": frame.data.decode(errors="replace")})
    return frame
