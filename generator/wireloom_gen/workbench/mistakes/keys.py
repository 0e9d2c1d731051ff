"""Credentials that would be shown, or sent to the wrong company."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from ...problems import Problem
from ...spec.nodes import Node

CREDENTIAL = re.compile(
    r"(?i)(^|[^a-z]|api|access|auth)(key|token|secret|password|signature|sig|authorization)$"
)
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_VARIABLE = re.compile(r"\$\{?[A-Za-z_]")
_HOST = re.compile(r"https?://(?:[^/:?]*\.)?([\w-]+\.[a-z]+)(?:[/:?]|$)")
_SENT = ("base_url", "path", "stream_path", "query", "stream_query", "headers")


def exposed_keys(tree: Node) -> Iterator[Problem]:
    """Only the provider's key is blanked in errors, logs and recordings. An option is not."""
    for section in _SENT:
        value = tree["http"][section]
        for name, node in value.fields.items() or [("", value)]:
            text = node.value if isinstance(node.value, str) else ""
            options = {each: tree["options"][each] for each in _PLACEHOLDER.findall(text)}
            names = (
                [name, *re.findall(r"[?&](\w+)=", text)] if options or "query" in section else []
            )
            names += [
                n for each, option in options.items() for n in (each, *option["env"].strings())
            ]
            if secret := next(filter(CREDENTIAL.search, names), None):
                found = f"`{section}` sends {secret!r}, which is not kept secret in errors and logs"
                way = "key_header" if section == "headers" else "key_query"
                yield Problem(
                    node.position, found, fix=f"send it as the key: `key_env` and `{way}`"
                )
            elif name and _VARIABLE.search(text):
                found = f"{text!r} is sent as literal text: `$` means nothing in `http`"
                yield Problem(node.position, found, fix="write {model}, or {NAME} for an option")


def borrowed_keys(spec: Node, others: Iterable[Node]) -> Iterator[Problem]:
    """A key variable that another company's spec reads would send that company's key here."""
    own, domain = _variables(spec), _domain(spec)
    for other in others if own and domain else ():
        shared = own.keys() & _variables(other).keys()
        if shared and _domain(other) not in (None, domain) and _company(other) != _company(spec):
            for name in shared:
                found = f"{name} holds the key of {other['name'].value}, and would go to {domain}"
                yield Problem(
                    own[name].position, found, fix="use a variable of this provider's own"
                )


@lru_cache(maxsize=1024)  # every spec is compared with every other
def _variables(spec: Node) -> dict[str, Node]:
    http = spec["http"]
    return {str(n.value): n for key in ("key_env", "token_env") for n in http[key].elements}


def _domain(spec: Node) -> str | None:
    found = _HOST.match(str(spec["http"]["base_url"].value))
    return found[1] if found else None


def _company(spec: Node) -> str:
    return str(spec["service"].value or spec["name"].value).partition("_")[0]
