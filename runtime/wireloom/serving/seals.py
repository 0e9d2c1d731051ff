"""Carries one provider's opaque data through a client of another wire, which only echoes it.

A seal is base64 text with no padding. It is therefore valid as a signature on any wire, and as the
end of a call's id. It is not encrypted: it holds nothing that the upstream had not sent.
"""

from base64 import urlsafe_b64encode
from os import urandom

import msgspec

from ..model import base64text, jsontext
from ..model.limits import DEFAULT_LIMITS
from ..model.parts import Native, Opaque, Part, Reasoning, Text

_PREFIX = b"wireloom:"
_MARK = urlsafe_b64encode(_PREFIX).decode()
# Every id that no provider gave holds this, so that it is never sent to one as its own.
_MADE_UP = "wireloom"


class Shown(msgspec.Struct, frozen=True, omit_defaults=True, tag_field="part", tag="shown"):
    """Stands for a text that the client was shown, and so sends back itself."""

    length: int
    opaque: Opaque | None = None


SealedPart = Reasoning | Native | Shown


class Sealed(msgspec.Struct, frozen=True, omit_defaults=True):
    """`parts` are the parts of a turn since its last seal or call, and `opaque` is the next call's.

    Reasoning is held whole, since a signature covers its text. A seal that travels apart from its
    call names it in `call_id`, since some clients move all reasoning ahead of the calls.
    """

    parts: tuple[SealedPart, ...] = ()
    opaque: Opaque | None = None
    call_id: str = ""


def seal(contents: Sealed) -> str:
    data = _PREFIX + jsontext.encode(msgspec.to_builtins(contents))
    return urlsafe_b64encode(data + b" " * (-len(data) % 3)).decode()


def unseal(text: object) -> Sealed | None:
    """What a seal holds, or `None` for any other value. A damaged seal is a `ValueError`."""
    if not isinstance(text, str) or not text.startswith(_MARK):
        return None
    try:
        data = base64text.decode(text).removeprefix(_PREFIX)
        if not jsontext.is_deeper_than(data, DEFAULT_LIMITS.max_json_depth):
            return msgspec.json.decode(data, type=Sealed)
    except (ValueError, msgspec.DecodeError):
        pass
    raise ValueError("the signature of an earlier answer was changed or cut")


def sealed_id(id: str, contents: Sealed) -> str:
    return f"{id}_{seal(contents)}"


def own_id(id: str) -> str:
    """A call's id without the seal after it."""
    return id.partition(f"_{_MARK}")[0]


def unseal_id(id: str) -> Sealed | None:
    """Some clients cut long ids. The call is then still good, as an unsigned one."""
    try:
        return unseal(id[len(own_id(id)) + 1 :])
    except ValueError:
        return None


def made_up_id() -> str:
    return _MADE_UP + urandom(10).hex()


def is_made_up(id: object) -> bool:
    return isinstance(id, str) and _MADE_UP in id[:24]


def restored(sealed: Sealed, echoed: list[Part]) -> list[Part]:
    """The parts that a seal stands for, given what the client sent in their place."""
    texts = [part for part in echoed if isinstance(part, Text)]
    shown = [part for part in sealed.parts if isinstance(part, Shown)]
    text = "".join([part.text for part in texts])
    if len(shown) == 1:  # it is the same part even if the client trimmed it
        shown = [Shown(len(text), shown[0].opaque)]
    fits = bool(shown) and sum(part.length for part in shown) == len(text)
    cuts, start = iter(shown), 0
    parts: list[Part] = []
    for part in sealed.parts:
        if not isinstance(part, Shown):
            parts.append(part)
        elif fits:
            cut = next(cuts)
            parts.append(Text(text[start : start + cut.length], cut.opaque))
            start += cut.length
    others = [part for part in echoed if not (fits and isinstance(part, Text))]
    # Readable reasoning is the copy that the client was shown, if the seal has the real one.
    before = [part for part in others if isinstance(part, Reasoning)]
    if any(isinstance(part, Reasoning) for part in parts):
        before = [part for part in before if not part.text]
    return [*before, *parts, *(part for part in others if not isinstance(part, Reasoning))]
