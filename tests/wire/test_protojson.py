"""Plain fields are read without protobuf's printer, and must come out as it would write them."""

import pytest
from google.ai import generativelanguage_v1beta as published
from google.protobuf import json_format
from google.protobuf.struct_pb2 import Struct

from wireloom.wire.protojson import to_json

Response = published.GenerateContentResponse.pb()
CALL = {"functionCall": {"name": "add", "args": {"n": 2.5}}, "thoughtSignature": "c2ln"}
ARGUMENTS = {"z": [None, True, False, "", {}, [], [[0.5]]], "a": {"n": -3, "é": 1e300}}
IMAGE = {"inlineData": {"mimeType": "image/png", "data": "+/8A/w=="}}
SUPPORT = {"groundingChunkIndices": [0, 2], "confidenceScores": [0.1]}


@pytest.mark.parametrize(
    "candidate",
    [
        {},
        {"content": {"parts": [{"text": "é"}, {"text": "", "thought": True}]}, "index": 0},
        {"content": {"parts": [CALL]}, "finishReason": "STOP"},
        {"content": {"parts": [{"functionCall": {"args": ARGUMENTS}}, IMAGE]}},
        {
            "content": {
                "parts": [{"functionCall": {"args": {}}, "videoMetadata": {"endOffset": "2s"}}]
            }
        },
        {"avgLogprobs": -0.25, "tokenCount": 3},
        {"groundingMetadata": {"webSearchQueries": ["a", "b"], "groundingSupports": [SUPPORT]}},
    ],
)
def test_a_message_is_what_protobuf_prints(candidate):
    usage = {"promptTokensDetails": [{"modality": "TEXT", "tokenCount": 2}]}
    message = json_format.ParseDict({"candidates": [candidate], "usageMetadata": usage}, Response())
    assert to_json(message) == json_format.MessageToDict(message)


def test_an_enum_value_with_no_name_is_its_number_as_text():
    message = Response(candidates=[{"finish_reason": 999}])
    assert to_json(message) == {"candidates": [{"finishReason": "999"}]}


def test_arguments_have_sorted_keys_and_whole_numbers():
    message = json_format.ParseDict({"b": {"d": 2, "c": [2**53, 2**54, 0.5]}, "a": None}, Struct())
    message.fields["unset"].Clear()
    expected = {"a": None, "b": {"c": [2**53, 2.0**54, 0.5], "d": 2}, "unset": None}
    assert repr(to_json(message)) == repr(expected)


@pytest.mark.parametrize("number", ["nan", "inf", "-inf"])
def test_an_argument_that_is_no_json_number_is_refused(number):
    message = Struct()
    message["deep"] = [{"n": float(number)}]
    with pytest.raises(ValueError, match="not a JSON number"):
        to_json(message)
