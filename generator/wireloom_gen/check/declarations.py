"""Reads a spec's `types` and fields into records and unions."""

import re
from collections.abc import Mapping

from msgspec.structs import replace

from ..ir.names import BUILTINS, IMPORTED, MODULE_LEVEL, pascal
from ..ir.types import (
    PRIMITIVES,
    Atom,
    Declared,
    Field,
    ListOf,
    Record,
    Type,
    Union,
    declared_in,
    json_kind,
)
from ..problems import Problems
from ..spec.indexes import index_hint
from ..spec.nodes import Node
from .names import Namespace
from .scope import BROKEN, origin_of

CATCH_ALL = "other"
MAX_NESTING = 8

_TOKEN = re.compile(r"\w+|\S")
_TYPE_SYNTAX = "a name or list[...], several joined by |, and ? at the end if it may be absent"
_WIRE_NAME = re.compile(r'[^"\\\x00-\x1f\ud800-\udfff(]+')


class Declarations:
    """`types` is in an order in which each union follows its variants."""

    def __init__(self, types: Node, problems: Problems) -> None:
        self.names = Namespace(problems, (*MODULE_LEVEL, *PRIMITIVES))
        self.types: dict[str, Record | Union] = {}
        self._problems = problems
        self._nameable = list(types.fields)
        for name, node in types.fields.items():
            if not name[:1].isupper():
                found = f"the type {name!r} is not capitalised"
                problems.add(node.key_position, found, "Name", f"write {pascal(name)}")
            self.names.claim(name, node.key_position, "type")
            if isinstance(node["variants"].value, dict):
                self._add_union(name, node)
            else:
                self.types[name] = Record(name, self._fields(name, node.fields))

    def add_record(
        self,
        name: str,
        node: Node,
        fields: Mapping[str, Node],
        tag_field: str | None = None,
        tag: str | None = None,
        like: Record | None = None,
    ) -> Record:
        """Declare a record that `types` does not name: an event, a variant or an inner object."""
        self.names.claim(name, node.key_position, "class name")
        all_fields = self._fields(name, fields, tag_field, like.fields if like else (), node)
        is_catch_all = tag_field is not None and tag is None
        record = self.types[name] = Record(name, all_fields, tag_field, tag, is_catch_all)
        return record

    def add_signal(self, name: str, node: Node) -> Record:
        self.names.claim(name, node.key_position, "class name")
        record = self.types[name] = Record(name, is_signal=True)
        return record

    def keep_raw(self, record: Record) -> None:
        self.types[record.name] = replace(record, keeps_raw=True)

    def record(self, atom: Atom | None) -> Record | None:
        found = self.types.get(atom.name) if isinstance(atom, Declared) else None
        return found if isinstance(found, Record) else None

    def variants(self, atom: Atom | None) -> dict[str, Record]:
        """The variants of a union by tag; none for any other type."""
        found = self.types.get(atom.name) if isinstance(atom, Declared) else None
        records = map(self.record, found.variants if isinstance(found, Union) else ())
        return {CATCH_ALL if r.tag is None else r.tag: r for r in records if r}

    def fields(self, atom: Declared) -> dict[str, Field]:
        """The fields of a record, or those that every variant of a union has."""
        if record := self.record(atom):
            return {field.name: field for field in record.fields}
        *others, last = [*self.variants(atom).values()] or [Record("")]
        shared = [{(field.name, field.type) for field in other.fields} for other in others]
        return {f.name: f for f in last.fields if all((f.name, f.type) in each for each in shared)}

    def accepts(self, wanted: Type, given: Type) -> bool:
        """Whether every value of `given` that is not null is a value of `wanted`."""
        if BROKEN.only in (*wanted.atoms, *given.atoms):
            return True
        if "json" in wanted.atoms:
            return not declared_in(given)
        return all(any(self._accepts(one, atom) for one in wanted.atoms) for atom in given.atoms)

    def named_record(self, node: Node) -> Record | None:
        found = self.parse(node)
        if not (record := self.record(found.only)) and found != BROKEN:
            allowed = "a record in `types`"
            self._problems.add(node.position, f"{found} is not a record", allowed, "declare one")
        return record

    def check_wire_name(self, node: Node) -> None:
        if node.value is not None and not _WIRE_NAME.fullmatch(node.value):
            found = f"{node.describe()} cannot name a field"
            allowed = "text without quotes, backslashes, ( or control characters"
            self._problems.add(node.position, found, allowed, "use `object`")

    def parse(self, node: Node) -> Type:
        tokens = _TOKEN.findall(node.value or "")[::-1]
        try:
            parsed = self._parse(tokens, node, 0)
            if not tokens:
                return parsed
        except (IndexError, ValueError):
            pass
        found = f"{node.describe()} is not a type"
        self._problems.add(node.position, found, _TYPE_SYNTAX, "write it like list[str]?")
        return BROKEN

    def _accepts(self, wanted: Atom, given: Atom) -> bool:
        if isinstance(wanted, ListOf) and isinstance(given, ListOf):
            nulls_fit = wanted.item.optional or not given.item.optional
            return nulls_fit and self.accepts(wanted.item, given.item)
        if wanted == given or (wanted, given) == ("float", "int"):
            return True
        return self.record(given) in self.variants(wanted).values()

    def _parse(self, tokens: list[str], node: Node, depth: int) -> Type:
        atoms = [self._atom(tokens, node, depth)]
        while _take(tokens, "|"):
            atoms.append(self._atom(tokens, node, depth))
        parsed = Type(tuple(atoms), _take(tokens, "?") or "json" in atoms)
        if BROKEN.only in atoms:
            return BROKEN
        kinds = [json_kind(atom) for atom in atoms]
        if len(set(kinds)) < len(kinds) or ("json" in kinds and len(kinds) > 1):
            found = f"JSON cannot tell the choices of {parsed} apart"
            allowed = "one choice of each JSON kind"
            self._problems.add(node.position, found, allowed, "use a tagged union")
            return BROKEN
        return parsed

    def _atom(self, tokens: list[str], node: Node, depth: int) -> Atom:
        name = tokens.pop()
        if name == "list":
            if depth == MAX_NESTING or not _take(tokens, "["):
                raise ValueError(name)
            item = self._parse(tokens, node, depth + 1)
            if not _take(tokens, "]"):
                raise ValueError(name)
            return ListOf(item)
        if name in PRIMITIVES:
            return name
        if name in self._nameable:
            return Declared(name)
        known = [*PRIMITIVES, "list", *self._nameable]
        self._problems.unknown(node.position, "type", name, known, "declare it under `types`")
        return BROKEN.atoms[0]

    def _add_union(self, name: str, node: Node) -> None:
        self.check_wire_name(node["tag"])
        variants = []
        tags = (*(tag for tag in node["variants"].fields if tag != CATCH_ALL), CATCH_ALL)
        words = {pascal(tag) for tag in tags}
        for tag in tags:
            own = node["variants"][tag]
            # In the union Delta, text_delta is TextDelta, unless the tag text needs that name.
            short = pascal(tag).removesuffix(name)
            variant = self.add_record(
                (short if short and short not in words else pascal(tag)) + name,
                own,
                {**node["fields"].fields, **own.fields},
                node["tag"].value or "",
                None if tag == CATCH_ALL else tag,
            )
            variants.append(Declared(variant.name))
        self.types[name] = Union(name, tuple(variants))

    def _fields(
        self,
        owner: str,
        nodes: Mapping[str, Node],
        tag_field: str | None = None,
        borrowed: tuple[Field, ...] = (),
        owner_node: Node | None = None,
    ) -> tuple[Field, ...]:
        """A dotted name declares inner objects, each optional if all that it holds is."""
        fields = {field.name: field for field in borrowed}
        written = self._by_first_name(nodes)
        for name, inner in written.items():
            node = next(iter(inner.values()))
            if "" in inner:
                self.check_wire_name(node["wire"])
                type_ = self.parse(node["type"] if node.fields else node)
                wire_name, lenient = node["wire"].value or name, bool(node["lenient"].value)
                text_in = node["text_in"].strings()
                fields[name] = Field(name, type_, wire_name, lenient, text_in, origin_of(node))
            else:
                held = self.add_record(owner + pascal(name), node, inner)
                optional = all(field.type.optional for field in held.fields)
                fields[name] = Field(name, Type((Declared(held.name),), optional), name)
        wire_names = {tag_field}
        for name, field in fields.items():
            place = next(iter(written[name].values())) if name in written else owner_node
            if field.wire_name in wire_names and place:
                self._problems.add(
                    place.key_position,
                    f"the wire field {field.wire_name!r} is already read, as the tag or another field",
                    "each wire field once",
                    "remove it; tag(x) gives a tag",
                )
            wire_names.add(field.wire_name)
        return tuple(fields.values())

    def _by_first_name(self, nodes: Mapping[str, Node]) -> dict[str, dict[str, Node]]:
        """The fields under each first name, by the rest of their path, which may be empty."""
        names = Namespace(self._problems, (*IMPORTED, *BUILTINS, *self._nameable, "raw"))
        grouped: dict[str, dict[str, Node]] = {}
        for path, node in nodes.items():
            name, dot, rest = path.partition(".")
            fix = f"give it another name: `new_name: {{type: ..., wire: {name!r}}}`"
            if hint := index_hint(path):
                self._problems.add(node.key_position, f"the field {path!r} has an index", fix=hint)
            elif path.count(".") > MAX_NESTING or (dot and not rest):
                found = "the path is too long" if rest else "the path ends in a dot"
                allowed = f"names with at most {MAX_NESTING} dots between them"
                self._problems.add(node.key_position, found, allowed, "declare a type")
            elif name in grouped and ("" in grouped[name] or not dot):
                found = f"{name!r} has both a type and inner fields"
                self._problems.add(node.key_position, found, "one of them", "remove one")
            elif name in grouped or names.claim(name, node.key_position, "field", fix):
                grouped.setdefault(name, {})[rest] = node
        return grouped


def _take(tokens: list[str], token: str) -> bool:
    return tokens[-1:] == [token] and bool(tokens.pop())
