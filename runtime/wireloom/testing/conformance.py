"""The conformance suite: damages a stream in every way, and holds the adapter to the laws.

It needs no expected results, only traffic:

    assert_conforms(Wire(MyAdapter, SseFramer), recorded_body)
"""

from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from ..model.errors import UnsupportedError
from ..provider.registry import ProviderLike, get_provider
from ..provider.spec_adapter import BodyAdapter
from .laws import Law, Violation, grammar_violations
from .places import cuts_inside
from .readings import Reading, without_warnings
from .suite import Suite
from .wires import Wire

__all__ = [
    "MAX_PLACES",
    "Law",
    "Violation",
    "Wire",
    "assert_conforms",
    "check_body",
    "check_stream",
]

# Each place costs a reading of the whole stream, so a long stream is damaged at a sample of them.
MAX_PLACES = 100


def assert_conforms(wire: Wire, *streams: bytes | Sequence[Any]) -> None:
    """Raise `AssertionError`, with each law that fails and where, unless all streams pass."""
    if not streams:
        raise TypeError("give at least one stream")
    failures = [
        f"stream {number}: {violation}"
        for number, stream in enumerate(streams, 1)
        for violation in check_stream(wire, stream)
    ]
    if failures:
        raise AssertionError("\n".join(failures))


def check_stream(
    wire: Wire, stream: bytes | Sequence[Any], *, max_places: int | None = MAX_PLACES
) -> list[Violation]:
    """The first violation of each law. `stream` is a body, or its frames.

    A stream of more than `max_places` frames is damaged at that many: where its events change
    kind, and evenly between. `None` means at every frame.
    """
    if isinstance(stream, str) or (isinstance(stream, bytes) and wire.new_framer is None):
        raise TypeError("a stream is bytes for a wire with a framer, or else a list of frames")
    with without_warnings():
        suite = Suite(wire, stream, max_places)
        return _first_of_each(chain(suite.violations(), suite.shortened_violations()))


def check_body(provider: ProviderLike, body: bytes, **options: str | bool) -> list[Violation]:
    """The laws that apply to a non-streamed answer, which counts as one frame."""
    found = get_provider(provider)
    if (shape := found.body) is None:
        raise UnsupportedError(f"{found.name} only streams")
    resolved = found.resolve_options(options, {})
    body = body.removeprefix(BOM_UTF8).strip()

    def violations() -> Iterator[Violation]:
        for size in (len(body), *cuts_inside(0, len(body))):
            reading = Reading().run(BodyAdapter(found.new_adapter(resolved), shape), [body[:size]])
            yield from grammar_violations(reading)
            if reading.terminal and size < len(body):
                yield Violation(Law.CUT_INSIDE, 1, f"the first {size} bytes pass for an answer")

    with without_warnings():
        return _first_of_each(violations())


def _first_of_each(violations: Iterable[Violation]) -> list[Violation]:
    first: dict[Law, Violation] = {}
    for violation in violations:
        first.setdefault(violation.law, violation)
    return list(first.values())
