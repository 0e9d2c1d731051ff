import json
import sys
from codecs import BOM_UTF8
from itertools import accumulate
from pathlib import Path
from typing import get_args

import pytest

from wireloom import (
    Citation,
    File,
    HistoryError,
    InvalidToolCall,
    Json,
    LimitError,
    Limits,
    Message,
    Native,
    NativeCall,
    Opaque,
    Part,
    Reasoning,
    Refusal,
    Text,
    ToolCall,
    ToolResult,
    dump_history,
    load_history,
)

VERSION_1 = Path(__file__).parents[1] / "fixtures/history/version_1.json"
SIGNED = Opaque("acme", {"signature": "c2ln", "summary": [], "id": None})
CALL = ToolCall(None, "sum", {"terms": [1, 2.0, 2**70, None]}, 0, SIGNED)
BROKEN = InvalidToolCall("c2", "sum", '{"terms', 1)
HISTORY = [
    Message.system("Be brief.", cache=True),
    Message.user(
        "Blåbær 🫐\r\n",
        File("image/png", b"\x89PNG\x00", name="a.png"),
        File.from_url("https://example.com/a.pdf"),
    ),
    Message.assistant(
        Reasoning("", SIGNED),
        Native("search", SIGNED),
        Text("So.", SIGNED),
        Citation("https://example.com", "Title", "quote", 0, 3),
        Refusal("Not that."),
        CALL,
        BROKEN,
    ),
    Message.tool_result(BROKEN, "cut", is_error=True),
    Message.tool_result(CALL, "3"),
]
VERSION_2 = VERSION_1.with_name("version_2.json")
SHOT = File("image/png", b"\x89PNG\x00")
NEW_IN_2 = [
    Message.user(File.from_id("file_1", "application/pdf", provider="acme"), cache="1h"),
    Message("assistant", (CALL,), opaque=SIGNED),
    Message.tool_result(CALL, {"sum": 3}),
    Message.tool_result(CALL, ["clicked", SHOT, {"x": 1}]),
    Message("tool", (ToolResult("c", "f", "ok", opaque=SIGNED),)),
]


def test_version_1_opens_whole():
    assert {type(part) for message in HISTORY for part in message.parts} == set(get_args(Part)) - {
        NativeCall
    }
    assert load_history(VERSION_1.read_bytes()) == HISTORY


def test_version_2_is_read_and_written_as_stored():
    assert load_history(VERSION_2.read_bytes()) == HISTORY + NEW_IN_2
    assert json.loads(dump_history(HISTORY + NEW_IN_2)) == json.loads(VERSION_2.read_bytes())


def test_a_result_holds_text_json_and_files_in_order():
    [result] = Message.tool_result(CALL, ["clicked", SHOT, {"x": 1}]).parts
    assert result.content == (Text("clicked"), SHOT, Json('{"x":1}'))
    assert (result.text, result.files) == ('clicked\n\n{"x":1}', [SHOT])
    assert Message.tool_result(CALL, ["a", 1]).parts[0].content == (Json('["a",1]'),)
    assert Message.tool_result(CALL, SHOT).parts[0].content == (SHOT,)


def test_a_lifetime_is_checked():
    with pytest.raises(ValueError, match="such as"):
        Message.user("Hi", cache="an hour")


def test_half_a_surrogate_pair_and_an_empty_file_survive():
    history = [Message.user("a\ud83d", File("text/plain", b""))]
    assert load_history(dump_history(history).encode("ascii")) == history


def test_a_bom_and_crlf_change_nothing():
    saved = BOM_UTF8 + b"\r\n" + VERSION_1.read_bytes().replace(b"\n", b"\r\n")
    assert load_history(saved) == load_history(saved.decode()) == HISTORY


def holding(message):
    return json.dumps({"wireloom_history": 1, "messages": [message]})


@pytest.mark.parametrize(
    ("saved", "says"),
    [
        ("", "not JSON"),
        (dump_history(HISTORY)[:-9], "not JSON"),
        (dump_history(HISTORY).encode("utf-16"), "not UTF-8"),
        ("[]", "not a saved history"),
        ('{"wireloom_history": true, "messages": []}', "not a saved history"),
        ('{"wireloom_history": 3, "turns": 0}', "version 3.*upgrade"),
        (holding({"role": "robot", "parts": []}), r"robot.*messages\[0\].role"),
        (holding({"role": "user", "parts": [], "mood": 1}), "unknown field `mood`"),
        (holding({"role": "user", "parts": [{"part": "file", "media_type": "a/b"}]}), "data or"),
    ],
)
def test_bad_input_names_its_cause(saved, says):
    with pytest.raises(HistoryError, match=says):
        load_history(saved)


def nested_call(depth):
    arguments = {}
    for _ in range(depth - 1):
        arguments = {"a": arguments}
    return [Message.assistant(ToolCall("a", "f", arguments, 0, Opaque("acme", arguments)))]


def test_whatever_a_stream_can_deliver_is_saved_and_deeper_is_refused():
    deepest = nested_call(Limits().max_json_depth)
    assert load_history(dump_history(deepest)) == deepest
    with pytest.raises(LimitError, match="max_json_depth"):
        load_history("[" * 1_000_000)
    for depth in 300, 5000:
        with pytest.raises(LimitError, match="max_json_depth"):
            dump_history(nested_call(depth))


def test_depth_is_limited_to_the_level_whatever_the_recursion_limit():
    saved, usual = dump_history(nested_call(100)), sys.getrecursionlimit()
    deepest = max(accumulate((char in "[{") - (char in "]}") for char in saved))
    try:
        for limit in usual, 10_000_000:
            sys.setrecursionlimit(limit)
            assert load_history(saved, limits=Limits(max_json_depth=deepest - 10))
            with pytest.raises(LimitError):
                load_history(saved, limits=Limits(max_json_depth=deepest - 11))
            with pytest.raises(LimitError):
                dump_history(nested_call(100), limits=Limits(max_json_depth=deepest - 11))
            assert dump_history(nested_call(100), limits=Limits(max_json_depth=deepest - 10))
            with pytest.raises(LimitError):
                load_history(saved.replace('{"a":', '{"a":' + "[" * 1_000_000, 1))
    finally:
        sys.setrecursionlimit(usual)


def test_what_json_would_lose_is_refused():
    with pytest.raises(HistoryError, match="JSON cannot"):
        dump_history([Message.assistant(ToolCall("a", "f", {"x": float("nan")}))])
    with pytest.raises(TypeError, match="not dict"):
        dump_history([{"role": "user"}])


def test_a_key_that_json_writes_as_text_is_saved():
    saved = dump_history([Message.assistant(ToolCall("a", "f", {1: (2, 3)}))])
    assert load_history(saved)[0].parts[0].arguments == {"1": [2, 3]}


def test_loosely_typed_values_are_made_exact_and_survive():
    call = ToolCall("c", "f", '{"a": 1}')
    history = [
        Message.user("x", cache=None),
        Message.assistant(call, ToolCall("d", "f", None)),
        Message.tool_result(call, "ok", is_error=None),
        Message.tool_result(call, "no", is_error=2),
    ]
    assert call.arguments == {"a": 1} and history[-1].parts[0].is_error is True
    assert load_history(dump_history(history)) == history


def test_what_could_not_be_loaded_is_refused_before_it_is_saved():
    with pytest.raises(TypeError, match="is text"):
        Message.system(None)
    with pytest.raises(ValueError, match="not JSON"):
        ToolCall("c", "f", '{"a"')
    for part in Text(7), File("image/png", "not base64!"), Citation(start="1"):
        with pytest.raises(HistoryError, match=r"messages\[0\].parts\[0\]"):
            dump_history([Message.assistant(part)])


SAVED_CALL = {"part": "tool_call", "id": "c", "name": "f"}
SAVED_RESULT = {"part": "tool_result", "call_id": "c", "name": "f"}


@pytest.mark.parametrize(
    ("saved", "part"),
    [
        ({"part": "text", "text": None}, Text("")),
        ({**SAVED_CALL, "arguments": '{"a": 1}'}, ToolCall("c", "f", {"a": 1})),
        ({**SAVED_CALL, "arguments": None, "position": None}, ToolCall("c", "f", {})),
        ({**SAVED_CALL, "arguments": '{"a"'}, InvalidToolCall("c", "f", '{"a"')),
        ({**SAVED_RESULT, "text": "ok", "is_error": None}, ToolResult("c", "f", "ok")),
        ({**SAVED_RESULT, "text": [1], "is_error": 1}, ToolResult("c", "f", "[1]", 0, True)),
    ],
)
def test_files_that_0_1_0_wrote_with_loose_types_open(saved, part):
    message = {"role": "assistant", "parts": [saved], "cache": None}
    assert load_history(holding(message)) == [Message.assistant(part)]
