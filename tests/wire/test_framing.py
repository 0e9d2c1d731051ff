import random
from itertools import combinations

import pytest

from wireloom import CorruptFrameError, Frame, NdjsonFramer, SseFramer
from wireloom.wire.framing.base import UNFRAMED
from wireloom.wire.framing.json_array import JsonArrayFramer


def frames(framer, chunks):
    return [frame for chunk in chunks for frame in framer.feed(chunk)] + list(framer.finish())


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (b"data: a\n\ndata:b\n\n", [Frame(b"a"), Frame(b"b")]),
        (b"event: e\r\ndata: a\r\n\r\ndata: b\r\r", [Frame(b"a", "e"), Frame(b"b")]),
        (b"data: a\ndata:  b\n\n", [Frame(b"a\n b")]),
        (b"data: a\nevent: late\n\n", [Frame(b"a", "late")]),
        (b"\xef\xbb\xbfdata: a\n\n", [Frame(b"a")]),
        (b": hi\nid: 1\nretry: 5\n\nevent: e\n\ndata:\n\ndata: a\n\n", [Frame(b"a")]),
        ("data: a\u2028b\x85\x0c\n\n".encode(), [Frame("a\u2028b\x85\x0c".encode())]),
        (b"oops: a\n\n", [Frame(b"a", channel="oops")]),
        (b'{\n "a": 1\n\n}', [Frame(b'{\n "a": 1\n}\n', channel=UNFRAMED)]),
        (b"data: cut", [Frame(b"cut")]),
    ],
)
def test_sse_whole_and_byte_by_byte(body, expected):
    assert frames(SseFramer(), [body]) == expected
    assert frames(SseFramer(), [bytes([byte]) for byte in body]) == expected


def test_ndjson_skips_blank_lines_and_a_bom():
    body = b"\xef\xbb\xbf1\r\n\r\n  \n2\n3"
    assert frames(NdjsonFramer(), [body]) == [Frame(b"1"), Frame(b"2"), Frame(b"3")]


@pytest.mark.parametrize("framer", [SseFramer, NdjsonFramer])
def test_the_shortcut_for_one_frame_a_chunk_agrees_with_the_line_logic(framer):
    pieces = [b"data: a\n\n", b"data: a\r\n\r\n", b"event: e\ndata: b\n\n", b"event: e\n", b"\n"]
    pieces += [b"\r", b"data: ", b"data: \n\n", b"data: a\rb\n\n", b"{", b"x\n", b"x\r\n", b""]
    pieces += [b"event:e\ndata:c\n\n", b": note\n", b"id: 1\n", b"event: f\r\ndata: d\r\n\r\n"]
    pieces += [b"id: 2\nevent: e\n:200\ndata:c\n\n", b": data: a\n\n", b"data:  a\n\n"]
    pieces += [b"\xef\xbb\xbfdata: a\n\n", b"event: e\nevent: f\ndata: a\n\r\n"]
    chance = random.Random(1)
    for _ in range(3000):
        chunks = chance.choices(pieces, k=8)
        one_by_one = [bytes([byte]) for byte in b"".join(chunks)]
        assert frames(framer(), chunks) == frames(framer(), one_by_one), chunks


def test_a_body_that_began_as_an_array_does_not_go_on_as_events():
    with pytest.raises(CorruptFrameError):
        frames(SseFramer(), [b"[\n\n", b"data: {}\n\n"])


def test_frames_are_bytes_though_the_chunks_are_bytearrays():
    found = frames(SseFramer(), [bytearray(b"data: a\n\n"), bytearray(b"data: b\n\n")])
    assert [type(frame.data) for frame in found] == [bytes, bytes]


def test_an_array_gives_the_same_items_wherever_it_is_cut():
    items = [b'{"a":{"b":"}"}}', b'{"c":"\\"{\\\\"}', b"{}", b'{"d":[{},{}]}']
    body = b"[" + b",\r\n".join(items) + b"]"
    for first, second in combinations(range(len(body)), 2):
        framer = JsonArrayFramer()
        chunks = [body[:first], body[first:second], body[second:]]
        assert [frame.data for chunk in chunks for frame in framer.feed(chunk)] == items
