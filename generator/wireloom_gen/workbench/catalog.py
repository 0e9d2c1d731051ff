"""The providers page: what each spec reaches and carries, its quirks, and the evidence for it."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from wireloom import Provider

from .. import build
from ..spec.library import Library
from ..spec.nodes import Node
from ..spec.resolve import Spec
from .families import HEADING, rule_rows

_EVIDENCE = {"live": "run live", "recorded": "recorded traffic", "docs": "docs only"}
_FEATURES = ("tools", "structured_output", "reasoning", "images", "documents", "prompt_cache")

_INTRODUCTION = """\
<!-- Generated from the specs by `wireloom providers`. Do not edit. -->
# Providers

Connect with `wireloom.connect("PROVIDER/MODEL")`. `wireloom providers NAME` prints one entry.

- **Wire** is the spec that the provider's own spec ultimately extends.
- **Evidence** is the best proof that the spec works: *run live* against a real server, checked
  against *recorded traffic* of the service, or written from *docs only* (documentation, SDKs and
  bug reports).
- **Carries** is what the spec can send. The rules of the model's [family](#model-families), and the
  provider's own rules by model, narrow that. Anything else raises
  `UnsupportedError` before a request goes out. `extra_body` sends any field as it is.
- Each **quirk** has an example in its spec, which the tests run with the quirk (it must pass) and
  without (it must fail).
- A provider also has the quirks, options, families and rules of the spec that it extends.
- **Facts** are a rule's keys, which [Rules by model](spec-models.md) explains.
"""
_FAMILIES = """\
# Model families

Each rule whose pattern matches a model's name applies, in order, so a later one changes an earlier
one. Patterns see the name in lower case, with a dash for any punctuation. [Models](models.md) says
what the rules do to a request.
"""


def page(library: Library) -> str:
    """Every spec that `library` knows, as Markdown."""
    parts = [
        library.cache.remember(["page", library.fingerprint(name)], partial(_parts, library, name))
        for name in library.known_names()
    ]
    overview = _table(("Provider", "Wire", "Key", "Evidence"), [part["row"] for part in parts])
    families = {name: text for part in parts for name, text in part["families"].items()}
    entries = (part["entry"] for part in parts)
    return "\n".join([_INTRODUCTION, overview, *entries, _FAMILIES, *sorted(families.values())])


def _parts(library: Library, name: str) -> dict[str, Any]:
    """A provider's row of the overview, and its section."""
    loaded = build.load(library, name)
    spec = loaded.spec
    wire = (spec.name, *spec.ancestors)[-1]
    row = [f"[{spec.name}](#{spec.name})", wire, _key(loaded.provider), _evidence(spec)]
    families = {name: _family(name, file.document) for name, file in spec.families.items()}
    return {"row": row, "entry": entry(loaded), "families": families}


def _family(name: str, family: Node) -> str:
    facts = [f"- **Names:** `{family['names'].value}`"]
    facts += [f"- **Sources:** {'; '.join(map(_source, family['source'].strings()))}"]
    table = _table(HEADING, rule_rows(family["rules"]))
    return "\n".join([f"### {name} family", "", *family["about"].strings(), "", *facts, "", table])


def entry(loaded: build.Loaded) -> str:
    """One provider's section of the page."""
    spec = loaded.spec
    about = [spec.own["about"].value, ""] if "about" in spec.own else []
    facts = (f"- **{label}:** {text}" for label, text in _facts(spec, loaded.provider) if text)
    lines = [f"## {spec.name}", "", *about, *facts, ""]
    options = [(f"`{name}`", _option(node)) for name, node in _own_options(spec)]
    quirks = [(f"`{q.name}`", q.why) for q in spec.quirks.values() if q.applied_in == spec.name]
    written = spec.own["models"]["rules"]
    rules = [row for row in rule_rows(spec.tree["models"]["rules"]) if row[0].strip("`") in written]
    tables = ((("Option", "Meaning"), options), (("Quirk", "Why"), quirks), (HEADING, rules))
    for heading, rows in tables:
        if rows:
            lines.append(_table(heading, rows))
    return "\n".join(lines)


def _facts(spec: Spec, provider: Provider) -> Iterator[tuple[str, str]]:
    capabilities = provider.encoder.capabilities()
    address = f"`{provider.base_url}`" if provider.base_url else "none by default"
    overrides = _code(("base_url=", *provider.base_url_env), " or ")
    yield "Extends", "".join(f"[{name}](#{name})" for name in spec.ancestors[:1])
    yield "Address", f"{address}; set with {overrides}"
    yield "Path", provider.path and f"`{provider.path}`"
    yield "Key", _key(provider)
    yield "Carries", ", ".join(f.replace("_", " ") for f in _FEATURES if getattr(capabilities, f))
    yield "Settings", _code(sorted(capabilities.settings), ", ")
    families = spec.own["models"]["families"].strings()
    yield "Families", ", ".join(f"[{name}](#{name}-family)" for name in families)
    dropped = (name for name, switch in spec.own["quirks"].fields.items() if switch.value is False)
    yield "Without the quirks", _code(list(dropped), ", ")
    yield "Evidence", _evidence(spec)
    yield "Sources", "; ".join(map(_source, spec.own["source"].strings()))


def _own_options(spec: Spec) -> list[tuple[str, Node]]:
    options = spec.tree["options"].fields.items()
    return [(name, node) for name, node in options if name in spec.own["options"]]


def _option(option: Node) -> str:
    sentences = list(option["about"].strings())
    if "env" in option:
        sentences.append(f"Read from {_code(option['env'].strings(), ' or ')}.")
    if "default" in option:
        sentences.append(f"Default: `{option['default'].value}`.")
    return " ".join(sentences)


def _key(provider: Provider) -> str:
    ways = [f"`{name}`" for name in (*provider.key_env, *provider.token_env)]
    if provider.signing:
        ways.append(f"{provider.signing} credentials")
    return " or ".join(ways) + " (optional)" * provider.key_optional if ways else "none needed"


def _evidence(spec: Spec) -> str:
    return _EVIDENCE.get(spec.own["evidence"].value, "not stated")


def _source(text: str) -> str:
    """Underscores and stars in a file's name are not emphasis."""
    return text.replace("*", r"\*").replace(" _", r" \_").replace("/_", r"/\_")


def _code(names: Sequence[str], separator: str) -> str:
    return separator.join(f"`{name}`" for name in names)


def _table(heading: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = (heading, ["---"] * len(heading), *rows)
    return "".join(f"| {' | '.join(map(_cell, line))} |\n" for line in lines)


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", r"\|").replace("<", r"\<")
