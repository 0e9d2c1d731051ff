"""A wire as the conformance suite sees it: an adapter, a framer, and frames to inject."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

from ..provider.registry import ProviderLike, get_provider
from ..wire.contract import WireAdapter
from ..wire.framing.base import Frame, Framer
from ..wire.shapes import TaggedShape

_PROBE = "conformance_probe"


@dataclass(frozen=True)
class Wire:
    """What is tested. Without `new_framer`, a stream is a sequence of whole frames.

    The last two are injected. Give your own if your frames are no `Frame`s, and no unknown ones
    if the wire has no way to tell them.
    """

    new_adapter: Callable[[], WireAdapter[Any, Any, Any]]
    new_framer: Callable[[], Framer[bytes, Any]] | None = None
    unknown_frames: Sequence[Any] = (Frame(b'{"%b": {}}' % _PROBE.encode(), _PROBE),)
    corrupt_frames: Sequence[Any] = (Frame(b'{"' + _PROBE.encode()),)

    @classmethod
    def of(cls, provider: ProviderLike, **options: str | bool) -> "Wire":
        """The wire of a generated provider."""
        found = get_provider(provider)
        new_adapter = partial(found.new_adapter, found.resolve_options(options, {}))
        shape = found.adapter.shape
        unknown: list[dict[str, Any]] = [{_PROBE: {}}]
        if not isinstance(shape, TaggedShape):
            unknown = unknown if shape.markers else []
        elif shape.ignores(_PROBE):
            unknown = []
        elif shape.tag_field:
            unknown.append({shape.tag_field: _PROBE})
        if found.framer is None:
            return cls(new_adapter, None, unknown, [object()])
        frames = [Frame(json.dumps(value).encode(), _PROBE) for value in unknown]
        return cls(new_adapter, cast(Callable[[], Framer[bytes, Any]], found.new_framer), frames)
