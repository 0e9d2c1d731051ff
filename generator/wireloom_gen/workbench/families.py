"""Rules by model, as tables for the providers page."""

from collections.abc import Iterator
from typing import Any

from ..spec.nodes import Node

HEADING = ("Rule", "Models", "Facts", "Why")
_NOT_FACTS = ("why", "source", "example", "names", "families", "own_address")


def rule_rows(rules: Node) -> list[tuple[str, str, str, str]]:
    return [
        (f"`{name}`", _models(rule), "; ".join(_facts(rule)), rule["why"].value or "")
        for name, rule in rules.fields.items()
    ]


def _models(rule: Node) -> str:
    conditions = [", ".join(rule["families"].strings())]
    conditions += (f"`{pattern.strip()}`" for pattern in rule["names"].strings())
    conditions += ["at the default address"] * bool(rule["own_address"].value)
    return "; ".join(filter(None, conditions)) or "all"


def _facts(rule: Node) -> Iterator[str]:
    return (
        f"{key}: `{_text(n.plain())}`" for key, n in rule.fields.items() if key not in _NOT_FACTS
    )


def _text(value: Any) -> str:
    """As a spec would write it."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_text(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_text, value))}]"
    return str(value).lower() if isinstance(value, bool) else str(value) or '""'
