"""What specs compile to."""

import ast
import difflib
import importlib
import inspect
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import wireloom
from support.specs import TINY, TINY_STREAM, generate, install
from wireloom_gen import build, package
from wireloom_gen.problems import SpecError
from wireloom_gen.spec.library import SHIPPED, Library

CHILD = """\
name: child
extends: tiny
types:
  Counts:
    extra: int?
usage:
  output_tokens: used + extra
  input_tokens: (used + extra) - 1 if used + extra > first(extra, used) else null
finish_reasons: {done: length}
stream:
  events:
    say:
      fields:
        aside: str?
      reasoning: {key: whole, add: aside}
"""


def test_a_tiny_spec_reads_its_wire(tmp_path):
    module = install(tmp_path, generate(tmp_path, tiny=TINY), "tiny")
    events = list(stream := wireloom.replay(module, TINY_STREAM))
    assert (stream.response.text, stream.response.usage.output_tokens) == ("hi", 2)
    assert isinstance(events[-1].record, module.ByeEvent)


def test_a_rule_becomes_one_short_method(tmp_path):
    assert (
        "    def on_say(self, event: SayEvent, out: kit.Output) -> None:\n"
        "        self.parts.text(out, event.words, event.slot)\n\n"
    ) in generate(tmp_path, tiny=TINY)["tiny.py"]


def test_changing_one_rule_changes_one_line(tmp_path):
    shutil.copytree(SHIPPED / "anthropic", tmp_path / "a")
    spec = (SHIPPED / "anthropic.yaml").read_text(encoding="utf-8")
    changed = spec.replace("{key: index, add: delta.text}", "{key: current, add: delta.text}")
    before, after = (generate(tmp_path, a=text)["anthropic.py"] for text in (spec, changed))
    diff = difflib.ndiff(before.splitlines(), after.splitlines())
    assert [line[0] for line in diff if line[0] in "+-"] == ["-", "+"]


def test_a_child_holds_only_what_differs_and_type_checks(tmp_path):
    files = generate(tmp_path, tiny=TINY, child=CHILD)
    methods = [
        n.name for n in ast.walk(ast.parse(files["child.py"])) if isinstance(n, ast.FunctionDef)
    ]
    assert methods == ["on_say", "input_tokens", "output_tokens"]
    module = install(tmp_path, files, "child")
    response = wireloom.replay(module, TINY_STREAM).collect()
    assert (response.reasoning, response.usage.output_tokens) == ("psst", 5)
    assert (response.finish_reason, response.usage.input_tokens) == ("length", 4)
    command = [sys.executable, "-m", "mypy", "--strict", "-p", module.__package__]
    checked = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout


def test_a_child_can_remove_a_required_field_and_its_rule(tmp_path):
    child = "name: child\nextends: tiny\nstream: {events: {say: {fields: {slot: null}, text: {key: current}}}}\n"
    module = install(tmp_path, generate(tmp_path, tiny=TINY, child=child), "child")
    assert wireloom.replay(module, TINY_STREAM.replace(b'"slot":0,', b"")).collect().text == "hi"


def test_a_child_inserts_a_named_rule(tmp_path):
    child = """\
name: child
extends: openai_compatible
rules: {delta: {do: {echo: {before: reasoning, refusal: {key: whole, add: delta.reasoning}}}}}
"""
    module = install(tmp_path, generate(tmp_path, child=child), "child")
    response = wireloom.parse(module, b'{"choices":[{"message":{"reasoning":"a"}}]}')
    assert response.message.parts == (wireloom.Refusal("a"), wireloom.Reasoning("a"))


def test_no_credentials_are_inherited(tmp_path):
    spec = "name: acme\nextends: openai\nhttp: {base_url: 'https://acme.example'}\n"
    provider = install(tmp_path, generate(tmp_path, acme=spec), "acme").PROVIDER
    assert (provider.key_env, provider.base_url_env) == ((), ())
    assert provider.resolve_options({}, {"OPENAI_ORG_ID": "org"}) == {}


CALL = wireloom.ToolCall("a", "f", {})


@pytest.mark.parametrize(
    ("change", "message", "refused"),
    [
        (
            "parts: {result: {is_error: null, content: $text}}",
            wireloom.Message.tool_result(CALL, "x", is_error=True),
            "is_error",
        ),
        ("messages: {user: {$when: not last}}", wireloom.Message.user("x"), "this user message"),
    ],
)
def test_what_a_template_leaves_out_is_refused_not_dropped(tmp_path, change, message, refused):
    spec = f"name: a\nextends: anthropic\nrequest: {{{change}}}\n"
    encoder = install(tmp_path, generate(tmp_path, a=spec), "a").PROVIDER.new_encoder()
    with pytest.raises(wireloom.UnsupportedError, match=refused):
        encoder.encode(
            wireloom.ChatRequest([wireloom.Message.assistant(CALL), message]), "m", "once"
        )


def test_an_option_cannot_take_the_name_of_a_keyword_of_connect(tmp_path):
    newer = {"defaults", "like", "unsupported"}  # only `check` fails on these
    keywords = inspect.signature(wireloom.connect).parameters.keys() - {"options"} - newer
    with pytest.raises(SpecError) as caught:
        generate(tmp_path, tiny=TINY + f"options: {json.dumps(dict.fromkeys(keywords, {}))}\n")
    assert len(caught.value.problems) == len(keywords)


@pytest.mark.parametrize(
    "text",
    [
        "a \"b\" 'c'",
        '"""\nimport os\n"""',
        "{{ 1 + 1 }} {% x %}",
        "back\\slash\\",
        "type: ignore",
        "\x1b[2J\r\u2028\0",
    ],
)
def test_text_in_a_spec_stays_text(tmp_path, text):
    quoted = json.dumps(text)
    spec = TINY + f"""\
about: {quoted}
quirks:
  odd:
    why: {quoted}
    set:
      finish_reasons: {{{quoted}: length}}
      request: {{body: {{{quoted}: {quoted}, turns: $messages}}}}
    example: {{expect: {{}}}}
"""
    module = install(tmp_path, generate(tmp_path, tiny=spec), "tiny")
    assert module.Adapter.finish_reasons[text] == "length"
    body = module.PROVIDER.new_encoder().encode(wireloom.ChatRequest([]), "m", "once")
    assert body == {text: text, "turns": []}
    assert not hasattr(module, "os")


@pytest.mark.parametrize(
    ("file", "save"),
    [
        ("a.yaml", lambda data: data.replace(b"\n", b"\r\n")),
        ("a.yaml", lambda data: b"\xef\xbb\xbf" + data),
        ("a.yaml", lambda data: b"\n\n" + data.rstrip()),
        ("a.yml", lambda data: data),
    ],
)
def test_a_spec_as_people_save_it_gives_the_same_code(tmp_path, file, save):
    (tmp_path / file).write_bytes(save((SHIPPED / "gemini.yaml").read_bytes()))
    (tmp_path / "a").mkdir()
    for included in (SHIPPED / "gemini").iterdir():
        copy = tmp_path / "a" / included.with_suffix(Path(file).suffix).name
        copy.write_bytes(save(included.read_bytes()))
    for folder in "common", "families":
        (tmp_path / folder).mkdir()
        for shared in (SHIPPED / folder).iterdir():
            copy = tmp_path / folder / shared.with_suffix(Path(file).suffix).name
            copy.write_bytes(save(shared.read_bytes()))
    clean = build.generate(Library([SHIPPED / "gemini.yaml"]))
    assert build.generate(Library([tmp_path])) == clean


def test_an_unlisted_variant_is_reported_and_its_neighbours_are_kept():
    content = [{"type": "hologram", "n": 1}, {"type": "text", "text": "hi"}]
    chunk = json.dumps({"choices": [{"delta": {"content": content}, "finish_reason": "stop"}]})
    events = list(stream := wireloom.replay("openai_compatible", f"data: {chunk}\n\n".encode()))
    assert events[0] == wireloom.UnknownEvent("hologram", b'{"type":"hologram","n":1}')
    assert stream.response.text == "hi"


def test_a_package_that_is_imported_again_serves_by_its_new_spec(tmp_path, monkeypatch):
    spec = (Path(__file__).with_name("features") / "served.yaml").read_text()
    monkeypatch.syspath_prepend(tmp_path)
    for field in "turns", "exchanges":
        files = generate(tmp_path / "specs", served=spec.replace("turns", field))
        package.write(files, tmp_path / "imported_again")
        importlib.invalidate_caches()
        provider = importlib.import_module("imported_again.served").PROVIDER
        body = json.dumps({field: [{"kind": "say", "words": "Hi"}]}).encode()
        assert wireloom.read_request(provider, body).request.messages[0].text == "Hi"
        for name in [name for name in sys.modules if name.startswith("imported_again")]:
            del sys.modules[name]
