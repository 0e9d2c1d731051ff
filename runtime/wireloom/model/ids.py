"""How the events of a stream say which part they belong to."""

import msgspec


class WireId(msgspec.Struct, frozen=True, gc=False, tag="wire"):
    """An id that the provider gave."""

    value: str


class MintedId(msgspec.Struct, frozen=True, gc=False, tag="minted"):
    """An id that wireloom made for a part that had none. No message can hold one."""

    number: int


StreamPartId = WireId | MintedId


class SyntheticIds:
    """Gives each part of one stream an id that no other part of it has."""

    def __init__(self) -> None:
        self._minted = 0
        self._taken: set[str] = set()

    def mint(self) -> MintedId:
        self._minted += 1
        return MintedId(self._minted)

    def for_part(self, wire_id: str | None) -> StreamPartId:
        """The wire's id, unless it gave none or has already used this one."""
        if not wire_id or wire_id in self._taken:
            return self.mint()
        self._taken.add(wire_id)
        return WireId(wire_id)
