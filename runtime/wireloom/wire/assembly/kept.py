"""Opaque data as it gathers on an open part."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

import msgspec

from ...model.jsontext import mend
from ...model.parts import Opaque


class Kept(msgspec.Struct):
    """A later value replaces an earlier one, except in the fields that are said to grow."""

    data: dict[str, Any] = {}
    _pieces: dict[str, list[Any]] = {}

    def merge(self, values: Mapping[str, Any], growing: Collection[str] = ()) -> None:
        data = self.data
        if values == data and not growing:
            return  # some wires repeat the same fields with every delta
        for name, value in values.items():
            if name in growing and isinstance(value, (str, list)):
                self._pieces.setdefault(name, []).append(value)
            if (value is not None and value != "") or name not in data:
                data[name] = value

    def opaque(self, provider: str) -> Opaque | None:
        return Opaque(provider, self.values()) if self.data else None

    def values(self) -> dict[str, Any]:
        for name, pieces in self._pieces.items():
            if all(isinstance(piece, str) for piece in pieces):
                self.data[name] = "".join(pieces)
            else:
                self.data[name] = [x for piece in pieces if isinstance(piece, list) for x in piece]
        return dict(mend(self.data))


def present(values: Mapping[str, Any]) -> dict[str, Any]:
    """`values` without the null and the empty-string ones."""
    given = {}
    for name, value in values.items():
        if value is not None and value != "":
            given[name] = value
    return given
