"""A call's arguments, which come in fragments, whole, or value by value at JSON paths."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import Any

import msgspec

from ...model import jsontext

_STRUCTURE = r'[\\"{}]'
_PATH_STEP = r"""\.([^.\[]+)|\[([0-9]{1,9})\]|\['([^']*)'\]|\["([^"]*)"\]"""


class Arguments(msgspec.Struct):
    """The arguments of one call. If both fragments and a whole value come, the later counts."""

    _max_depth: int
    fragments: list[str] = []
    whole: str | None = None
    by_path: PathBuilder | None = None
    _scanner: _ObjectScanner | None = None

    def set_whole(self, value: object) -> None:
        # An empty object is how some wires open a call, so it does not show that one is whole.
        if value == "{}" and "".join(self.fragments[:3]).strip() not in ("", "{"):
            return  # a closing event that holds less than the fragments did
        if value is not None and value != "" and value != {}:
            self.whole = value if isinstance(value, str) else jsontext.dumps(value)

    def set_at(self, path: str, value: object) -> None:
        self.by_path = self.by_path or PathBuilder(self._max_depth)
        self.by_path.set(path, value)

    def started(self) -> bool:
        return bool(self.fragments or self.whole or self.by_path)

    def looks_whole(self) -> bool:
        """Whether an object has opened and closed. Each character is looked at only once."""
        self._scanner = self._scanner or _ObjectScanner()
        return self.whole is not None or self._scanner.closed_after(self.fragments)

    def text(self) -> str:
        if self.by_path is not None:
            return self.by_path.text()
        return jsontext.mend_text("".join(self.fragments) if self.whole is None else self.whole)

    def parse(self, text: str) -> dict[str, Any] | None:
        """`text` as an object, or `None` if it is not one. Nothing is repaired."""
        if jsontext.is_deeper_than(text.encode(), self._max_depth):
            return None
        try:
            value = jsontext.loads(text)
        except ValueError:
            return None
        return dict(jsontext.mend(value)) if isinstance(value, dict) else None


class _ObjectScanner:
    def __init__(self) -> None:
        self._seen = 0
        self._depth = 0
        self._opened = self._in_string = self._escaping = False

    def closed_after(self, fragments: list[str]) -> bool:
        text = "".join(fragments[self._seen :])
        self._seen = len(fragments)
        escaped_at = 0 if self._escaping else -1
        for mark in re.finditer(_STRUCTURE, text):
            if mark.start() == escaped_at:
                continue
            if mark[0] == "\\":
                escaped_at = mark.end()
            elif mark[0] == '"':
                self._in_string = not self._in_string
            elif not self._in_string:
                self._opened = True
                self._depth += 1 if mark[0] == "{" else -1
        self._escaping = escaped_at == len(text)
        return self._opened and self._depth == 0


class PathBuilder:
    """Builds an object from values at paths like `$.a[0].b`. Strings at one path in a row join."""

    def __init__(self, max_depth: int) -> None:
        self._max_depth = max_depth
        self._values: list[tuple[str, Any, list[str]]] = []
        self._text: str | None = None

    def set(self, path: str, value: object) -> None:
        self._text = None
        growing = self._values[-1][2] if self._values and self._values[-1][0] == path else []
        if growing and isinstance(value, str | None):
            growing.append(value or "")  # a text's last piece may hold no value
        elif isinstance(value, str):
            self._values.append((path, None, [value]))
        else:
            self._values.append((path, value, []))

    def text(self) -> str:
        """The object as JSON; if the paths contradict each other, the list of what was sent."""
        if self._text is None:
            self._text = self._build()
        return self._text

    def _build(self) -> str:
        values = [(path, "".join(pieces) if pieces else v) for path, v, pieces in self._values]
        root: dict[str, Any] = {}
        try:
            for path, value in values:
                _put(root, self._steps(path), value)
        except (LookupError, TypeError, ValueError):
            return jsontext.dumps([list(pair) for pair in values])
        return jsontext.dumps(root)

    def _steps(self, path: str) -> list[str | int]:
        is_shallow = path.count("[") <= self._max_depth
        matches = list(re.finditer(_PATH_STEP, path[1:])) if is_shallow else []
        if "$" + "".join(m[0] for m in matches) != path or len(matches) > self._max_depth:
            raise ValueError(path)
        return [int(m[2]) if m[2] else m[1] or m[3] or m[4] or "" for m in matches]


def _put(node: Any, steps: list[Any], value: object) -> None:
    path: list[Any] = [*steps, None]
    for step, following in pairwise(path):
        if not isinstance(node, list if isinstance(step, int) else dict):
            raise TypeError(step)
        empty: object = [] if isinstance(following, int) else {}
        if isinstance(node, dict):
            node.setdefault(step, empty)
        elif step == len(node):
            node.append(empty)
        if following is None:
            node[step] = value
        node = node[step]
