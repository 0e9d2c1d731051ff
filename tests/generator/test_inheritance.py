"""A child's module holds only what the child says, and still does all that its spec means."""

import json
import random
import re
import shutil
import sys
from types import ModuleType

import pytest
from msgspec.structs import replace

import wireloom
from support.specs import TINY, generate, install
from wireloom_gen import build
from wireloom_gen.python.inherit import place
from wireloom_gen.python.render import render, render_shared
from wireloom_gen.spec.library import SHIPPED, Library
from wireloom_gen.workbench.examples import run_example
from wireloom_gen.workbench.traffic import all_examples

LIBRARY = Library([SHIPPED])
CHILDREN = [name for name in LIBRARY.known_names() if "extends" in LIBRARY.document(name)]


def sources(library, names):
    return {name: render(build.compile_spec(library, name).placed).source for name in names}


def flattened(library, name):
    """The provider of a module that inherits nothing, to compare with the one that ships."""
    compiled = build.compile_spec(library, name)
    for placed in *compiled.sides.values(), compiled.placed:
        module = ModuleType(f"wireloom_providers._flat_{name}.{placed.file}")
        module.__package__ = "wireloom_providers"  # which has the families' modules
        sys.modules[module.__name__] = module
        whole = place(replace(placed.module, shared=()), placed.file, None)
        exec(render(whole).source, vars(module))
    return module.PROVIDER


@pytest.mark.parametrize("name", CHILDREN)
def test_a_child_does_what_its_whole_spec_says(name):
    shipped, whole = wireloom.get_provider(name), flattened(LIBRARY, name)
    classes = {"module", "adapter", "body", "encoder"}
    for field in set(wireloom.Provider.__struct_fields__) - classes:
        assert getattr(shipped, field) == getattr(whole, field)
    assert list(shipped.base_url_when) == list(whole.base_url_when)
    assert shipped.adapter.finish_reasons == whole.adapter.finish_reasons
    assert shipped.encoder.carries == whole.encoder.carries
    assert shipped.encoder.models == whole.encoder.models
    for label, example in all_examples(LIBRARY, build.compile_spec(LIBRARY, name).spec):
        ours, theirs = (run_example(provider, example) for provider in (shipped, whole))
        for field in "response", "sent", "result", "read":
            assert getattr(ours, field) == getattr(theirs, field), label
        assert repr(ours.error) == repr(theirs.error), label


EDITS = {
    "an error phrase": "errors: {phrases: {an unheard-of phrase: quota}}",
    "a finish reason": "finish_reasons: {unheard_of: length}",
    "a header": "http: {headers: {x-unheard-of: 'yes'}, token_env: UNHEARD_OF}",
    "a frame rule": "stream: {frames: {unheard_of: {event: unheard_of, fail: data}}}",
    "a field and its rule": (
        "types: {Delta: {aside: str?}}\n"
        "rules: {delta: {do: {aside: {before: calls, text: {key: whole, add: delta.aside}}}}}"
    ),
    "a rule of the event": "stream: {events: {chunk: {do: {aside: {unknown: {kind: id}}}}}}",
    "a field of the body": "request: {body: {unheard_of: $model}}",
    "a field of a message": "request: {messages: {assistant: {unheard_of: $text}}}",
    "a field of a call": "request: {parts: {call: {unheard_of: $name}}}",
}


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_one_edit_to_a_parent_changes_one_file(tmp_path, edit, unedited):
    shutil.copytree(SHIPPED, tmp_path, dirs_exist_ok=True)
    parent = tmp_path / "openai_compatible.yaml"
    text = re.sub(r"(include: \[[^]]*?),?\s*\]", r"\1, edit]", parent.read_text("utf-8"), count=1)
    parent.write_text(text, "utf-8")
    (tmp_path / "openai_compatible/edit.yaml").write_text(edit + "\n")
    edited = sources(Library([tmp_path], shipped=tmp_path), unedited)
    assert [name for name in unedited if edited[name] != unedited[name]] == ["openai_compatible"]


@pytest.fixture(scope="module")
def unedited():
    """The parent, and the children that change the most."""
    names = ["openai_compatible", "mistral", "openrouter", "xai", "venice", "gemini_openai", "zai"]
    return sources(LIBRARY, names)


def test_a_table_that_specs_share_is_printed_once():
    shared = build.compile_spec(LIBRARY, "anthropic").module.shared
    phrase = "maximum context length"
    assert any(phrase in render_shared(each) for each in shared)
    assert phrase not in sources(LIBRARY, ["anthropic"])["anthropic"]


def test_a_record_that_loses_its_tag_is_not_subclassed(tmp_path):
    child = "name: child\nextends: tiny\nstream: {tag: $event}\n"
    module = install(tmp_path, generate(tmp_path, tiny=TINY, child=child), "child")
    stream = b'event: say\ndata: {"kind":1,"slot":0,"words":"hi"}\n\nevent: bye\ndata: {}\n\n'
    assert wireloom.replay(module, stream).collect().text == "hi"


VALUES = ["word", "$model", "$seed", "$temperature or null", "$stop", "$schema.title"]


def random_template(rng, depth):
    if depth == 0 or rng.random() < 0.25:
        return rng.choice(VALUES)
    one, other = (random_template(rng, depth - 1) for _ in range(2))
    return rng.choice(
        [
            {"a": one, "b": other},
            {"$when": "seed", "a": one, "b": other},
            {"$spread": "schema", "a": one},
            {"$first": [one, other]},
            {"$match": "reasoning_effort", "low": one},
            [one, other],
        ]
    )


def random_change(rng, template):
    """What a child might say of `template`: a removal, a replacement or a change further in."""
    keys = [key for key in template if key in "abxy"] if isinstance(template, dict) else []
    if not keys:
        new = random_template(rng, 1)
        return {"$replace": True, **new} if isinstance(new, dict) else new
    key = rng.choice(keys)
    return rng.choice(
        [{key: None}, {"c": rng.choice(VALUES)}, {key: random_change(rng, template[key])}]
    )


def body_or_refusal(provider, settings):
    request = wireloom.ChatRequest([wireloom.Message.user("Hi")], **settings)
    try:
        return provider.new_encoder().encode(request, "m", wireloom.CallMode.ONCE)
    except wireloom.UnsupportedError:
        return "refused"


@pytest.mark.parametrize("seed", range(60))
def test_any_change_to_a_template_means_what_the_merged_template_says(tmp_path, seed):
    rng = random.Random(seed)
    body = {"turns": "$messages", "x": random_template(rng, 3), "y": random_template(rng, 2)}
    request = {"body": body, "messages": {"user": "$text"}}
    change = {"body": random_change(rng, body)}
    (tmp_path / "tiny.yaml").write_text(f"{TINY}request: {json.dumps(request)}\n")
    (tmp_path / "kid.yaml").write_text(f"name: kid\nextends: tiny\nrequest: {json.dumps(change)}\n")
    library = Library([tmp_path])
    shipped, whole = build.load(library, "kid").provider, flattened(library, "kid")
    choices = {
        "seed": 3,
        "temperature": 0.0,
        "stop": ["x"],
        "reasoning_effort": rng.choice(["low", "high"]),
        "output_schema": wireloom.OutputSchema({"title": "T", "a": 1}),
    }
    for _ in range(8):
        carried = (name for name in choices if name in whole.encoder.carries)
        settings = {name: choices[name] for name in carried if rng.random() < 0.5}
        assert body_or_refusal(shipped, settings) == body_or_refusal(whole, settings)


def test_options_that_share_a_key_are_not_repeated_in_a_child():
    parent, child = map(wireloom.get_provider, ("openai_responses", "azure_responses"))
    assert child.encoder.native_result_part is parent.encoder.native_result_part


def test_a_child_can_switch_off_a_quirk_that_adds_a_variant(tmp_path):
    kid = "name: kid\nextends: openai_compatible\nquirks: {output_text_piece: false}\n"
    provider = install(tmp_path, generate(tmp_path / "specs", kid=kid), "kid").PROVIDER
    pieces = [{"type": "output_text", "text": "No"}, {"type": "text", "text": "Yes"}]
    body = {"choices": [{"message": {"content": pieces}, "finish_reason": "stop"}]}
    assert wireloom.parse(provider, json.dumps(body).encode()).text == "Yes"


@pytest.mark.parametrize(
    "change, text", [("{text: {add: message.thinking}}", "Hm"), ("{when: done}", "!"), ("null", "")]
)
def test_a_child_can_change_the_text_rule_which_has_no_method_of_its_own(tmp_path, change, text):
    kid = "name: kid\nextends: ollama\nstream: {events: {line: {do: {text: " + change + "}}}}\n"
    provider = install(tmp_path, generate(tmp_path / "specs", kid=kid), "kid").PROVIDER
    lines = [
        b'{"message": {"thinking": "Hm", "content": "Hi"}}\n',
        b'{"message": {"content": "!"}, "done": true, "done_reason": "stop"}\n',
    ]
    assert wireloom.replay(provider, lines).collect().text == text


def test_a_removed_template_is_cancelled_without_its_pieces(tmp_path):
    kid = "name: kid\nextends: openai_compatible\nrequest: {parts: {document: null}}\n"
    encoder = install(tmp_path, generate(tmp_path / "specs", kid=kid), "kid").PROVIDER.encoder
    assert any(name.startswith("document_part__") for name in dir(encoder))
    assert [name for name in vars(encoder) if name.startswith("document")] == ["document_part"]


def test_a_removed_piece_is_cancelled_if_a_grandparent_calls_it(tmp_path):
    choice = "{y: {$match: text, Bye: 1}}"
    user = "request:\n  body: {{turns: $messages}}\n  messages: {{user: {}}}\n".format
    files = generate(
        tmp_path / "specs",
        tiny=TINY + user(f"{{words: $text, x: {choice}}}"),
        kid="name: kid\nextends: tiny\n"
        + user(f"{{x: {{$replace: true, $first: [{choice}, 0]}}}}"),
        grandkid="name: grandkid\nextends: kid\n" + user("{x: null}"),
    )
    provider = install(tmp_path, files, "grandkid").PROVIDER
    assert body_or_refusal(provider, {}) == {"turns": [{"words": "Hi"}]}
