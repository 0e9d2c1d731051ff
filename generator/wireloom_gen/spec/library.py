"""Finds specs by name or path, and reads each once."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from ..cache import NO_CACHE, Cache, digest
from ..problems import Position, Problems
from . import editions
from .forms import Anything, Key, Section, conform
from .grammar import FAMILY, MERGED_KEYS, OWN_KEYS
from .loader import load_text, read_text
from .model_grammar import FAMILY_NAME
from .nodes import Node

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the specs inside this package; a checkout keeps them at its top.
SHIPPED = _PACKAGE / "specs" if (_PACKAGE / "specs").is_dir() else _PACKAGE.parent.parent / "specs"

# The merged keys are checked after merging, when they are whole.
_FILE = Section({**OWN_KEYS, **{name: Key(Anything(), "") for name in MERGED_KEYS}})
_INCLUDED_FILE = Section({name: _FILE.keys[name] for name in ("quirks", "examples", *MERGED_KEYS)})
# The quirks of edition 1 are kept without their examples.
_KEPT_FILE = Section({**_FILE.keys, "quirks": Key(Anything(), "")})

MAX_INCLUDES = 20


def is_spec_path(path: str | Path) -> bool:
    return str(path).lower().endswith((".yaml", ".yml"))


def spec_files(folder: Path) -> list[Path]:
    files = filter(is_spec_path, folder.iterdir())
    return sorted(path for path in files if not path.name.startswith("."))


def _kept_file(document: Node) -> Path:
    """Where edition 1 of this spec is, if 0.1.0 shipped it."""
    path = Path(document.position.file)
    return path.parent / editions.FOLDER / path.name


@dataclass(frozen=True)
class SharedFile:
    """A file that specs include as FOLDER/NAME. It `is_borrowed` if it is a shipped one."""

    name: str
    document: Node
    is_borrowed: bool


class Library:
    """The specs in `paths` (files or folders), then their neighbours, then the shipped ones."""

    def __init__(
        self, paths: Iterable[Path] = (), shipped: Path = SHIPPED, cache: Cache = NO_CACHE
    ) -> None:
        self.cache = cache
        self.problems = Problems()
        self.names: list[str] = []
        self._shipped = shipped
        self._documents: dict[str, Node | None] = {}
        self._in_edition_1: dict[str, Node | None] = {}
        self._included: dict[Path, Node | None] = {}
        self._digests: dict[Path, str] = {}
        self._fingerprints: dict[str, str] = {}
        self._folders: set[Path] = set()
        self._others = {path.stem: path for path in spec_files(shipped)}
        self._neighbours: set[str] = set()
        for path in paths:
            if path.is_dir():
                files = spec_files(path)
                if not files:
                    self.problems.add(Position(str(path)), "the folder has no .yaml or .yml file")
            else:
                files = [path]
                if path.is_file():
                    neighbours = {other.stem: other for other in spec_files(path.parent)}
                    self._others |= neighbours
                    self._neighbours |= neighbours.keys()
            for file in files:
                self._folders.add(file.resolve().parent)
                self._add(file)

    def known_names(self) -> list[str]:
        return sorted({*self._documents, *self._others})

    def is_borrowed(self, name: str) -> bool:
        """Whether the spec is a shipped one, from outside the folders of `paths`."""
        return name not in self.names and name not in self._neighbours

    def document(self, name: str) -> Node | None:
        """The spec called `name`, or `None` if it is missing or unreadable."""
        if name not in self._documents and name in self._others:
            self._documents[name] = self._read(self._others[name])
        if name not in self._documents and name.endswith(editions.SUFFIX):
            return self._edition_1_of(name.removesuffix(editions.SUFFIX))
        return self._documents.get(name)

    def may_extend_edition_1(self, name: str) -> bool:
        """Whether 0.1.0 could have compiled this spec, as a child of one that it shipped."""
        seen: set[str] = set()
        while name not in seen and (document := self.document(name)):
            if name.endswith(editions.SUFFIX) or _kept_file(document).is_file():
                return bool(seen)  # a shipped spec itself always extends today's
            if "edition" in document:
                return bool(document["edition"].value == 1)
            if self.is_borrowed(name) or any(key in document for key in editions.NEWER_KEYS):
                break
            seen.add(name)
            name = document["extends"].value or name
        return False

    def extend_edition_1(self, name: str) -> None:
        if document := self.document(name):
            self._documents[name] = editions.with_suffix(document, "extends")

    def shared_files(self, document: Node) -> tuple[SharedFile, ...]:
        return self.problems.once((SharedFile, document), lambda: self._read_shared(document))

    def _read_shared(self, document: Node) -> tuple[SharedFile, ...]:
        spec = Path(document.position.file)
        names = (name for name in document["include"].strings() if "/" in name)
        paths = {name: self._included_path(spec, name) for name in names}
        return tuple(
            SharedFile(name, included, path.resolve().parent.parent not in self._folders)
            for name, path in paths.items()
            if (included := self._read_included(path))
        )

    def families(self, document: Node) -> dict[str, SharedFile]:
        """The families that a spec's own files list, each from the file families/NAME."""
        return self.problems.once(document, lambda: self._read_families(document))

    def _read_families(self, document: Node) -> dict[str, SharedFile]:
        spec, found = Path(document.position.file), {}
        for layer in (document, *(quirk["set"] for quirk in document["quirks"].fields.values())):
            for node in layer["models"]["families"].elements:
                if not re.fullmatch(FAMILY_NAME.pattern or "", str(node.value)):
                    continue  # which the grammar reports
                name = f"families/{node.value}"
                path = self._included_path(spec, name)
                if not path.is_file():
                    known = (file.stem for file in spec_files(self._shipped / "families"))
                    fix = f"write {name}{spec.suffix} beside the spec"
                    self.problems.unknown(node.position, "family", node.value, known, fix)
                elif family := self._read_included(path, FAMILY):
                    is_borrowed = path.resolve().parent.parent not in self._folders
                    found[node.value] = SharedFile(name, family, is_borrowed)
        return found

    def fingerprint(self, name: str) -> str:
        """A digest of all that compiling `name` reads: its files and its ancestors'."""
        if name not in self._fingerprints:
            self._fingerprints[name] = ""  # ends a cycle of `extends`, which compiling reports
            inputs: list[object] = [name, self.is_borrowed(name)]
            if document := self.document(name):
                spec = Path(document.position.file)
                shared = (*self.shared_files(document), *self.families(document).values())
                others = (*document["include"].strings(), *(each.name for each in shared))
                paths = (spec, *(self._included_path(spec, each) for each in others))
                inputs += ([str(path), self._digests.get(path)] for path in paths)
                inputs += (each.is_borrowed for each in shared)
                inputs += map(self.fingerprint, document["extends"].strings())
            self._fingerprints[name] = digest(inputs)
        return self._fingerprints[name]

    def _edition_1_of(self, name: str) -> Node | None:
        if name not in self._in_edition_1:
            document = self.document(name)
            if document and (path := _kept_file(document)).is_file():
                document = self._read_file(path, _KEPT_FILE, "the spec")
            renamed = document and editions.with_suffix(document, "name", "extends")
            self._in_edition_1[name] = renamed
        return self._in_edition_1[name]

    def _add(self, path: Path) -> None:
        document = self._read(path)
        if document is None or "name" not in document:
            self._documents.setdefault(path.stem, None)
            return
        name = document["name"]
        if first := self._documents.get(name.value):
            found = f"the name {name.value!r} is also used at {first['name'].position}"
            self.problems.add(name.position, found, "one spec for each name", "rename one")
            return
        self._documents[name.value] = document
        self.names.append(name.value)

    def _read(self, path: Path) -> Node | None:
        document = self._read_file(path, _FILE, "the spec")
        if document is None:
            return None
        includes = document["include"]
        if len(includes.elements) > MAX_INCLUDES:
            self.problems.add(includes.position, "too many files", str(MAX_INCLUDES), "merge some")
            return None
        for name in includes.strings():
            if included := self._read_included(self._included_path(path, name)):
                document = self._join(document, included)
        return replace(document, key_position=document.position)

    def _included_path(self, spec: Path, name: str) -> Path:
        """NAME is in the spec's own folder. FOLDER/NAME is beside the spec, or else shipped."""
        if "/" not in name:
            return spec.with_suffix("") / f"{name}{spec.suffix}"
        beside, shipped = spec.parent / f"{name}{spec.suffix}", self._shipped / f"{name}.yaml"
        return shipped if shipped.is_file() and not beside.is_file() else beside

    def _read_included(self, path: Path, form: Section = _INCLUDED_FILE) -> Node | None:
        if path not in self._included:
            self._included[path] = self._read_file(path, form, "an included file")
        return self._included[path]

    def _read_file(self, path: Path, form: Section, what: str) -> Node | None:
        if (text := read_text(path, self.problems)) is None:
            return None
        self._digests[path] = digest(text.encode())
        node = load_text(text, str(path), self.problems)
        return node and conform(node, form, what, self.problems)

    def _join(self, first: Node, second: Node) -> Node:
        """Two files of one spec may add to the same mapping, but not both give one value."""
        fields = dict(first.fields)
        for key, node in second.fields.items():
            if key not in fields:
                fields[key] = node
            elif isinstance(fields[key].value, dict) and isinstance(node.value, dict):
                fields[key] = self._join(fields[key], node)
            else:
                found = f"`{key}` is also given at {fields[key].key_position}"
                self.problems.add(node.key_position, found, "each key once", "remove one")
        return replace(first, value=fields)
