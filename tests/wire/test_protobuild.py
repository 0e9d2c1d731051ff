"""Fields that are set without protobuf's parser must come out as it would set or refuse them."""

import json

import pytest
from google.ai import generativelanguage_v1beta as published
from google.protobuf import json_format

from wireloom.wire.protobuild import from_json

Request = published.GenerateContentRequest.pb()
FREE_FORM = {"a": [None, True, 0, 0.5, "", {}, [], [[{"b": -3}]]], "": {}}
VALUES = [
    None,
    True,
    0,
    1.5,
    10**400,
    "",
    "é",
    "+/8=",
    "-_8",
    "\ud83d",
    [],
    [None],
    [{}],
    {},
    FREE_FORM,
]
PLACES = [
    "model",
    "novelty",
    "cached_content",
    "contents",
    "systemInstruction",
    "generationConfig.temperature",
    "generationConfig.stopSequences",
    "generationConfig.responseJsonSchema",
    "generationConfig.responseSchema.type",
    "generationConfig.responseSchema.properties",
    "contents.0.parts.0.text",
    "contents.0.parts.0.thought",
    "contents.0.parts.0.inlineData.data",
    "contents.0.parts.0.functionCall.args",
    "contents.0.parts.0.videoMetadata.endOffset",
]


def placed(place, value):
    for step in reversed(place.split(".")):
        value = [value] if step == "0" else {step: value}
    return value


def assert_as_parsed(body):
    text = json.dumps(body).encode()
    try:
        expected = json_format.Parse(text, Request())
    except json_format.ParseError as error:
        with pytest.raises(ValueError) as caught:
            from_json(text, Request)
        assert str(caught.value) == str(error)
    else:
        assert from_json(text, Request) == expected


@pytest.mark.filterwarnings("ignore:Bool value")
@pytest.mark.parametrize("place", PLACES)
def test_any_value_in_any_kind_of_field(place):
    for value in VALUES:
        assert_as_parsed(placed(place, value))


@pytest.mark.parametrize("other", [{"functionCall": {}}, {"functionCall": None}, {"thought": True}])
def test_a_part_is_of_one_kind(other):
    for part in {"text": ""} | other, other | {"text": ""}:
        assert_as_parsed(placed("contents.0.parts.0", part))


def test_the_depth_is_limited_where_the_parser_limits_it():
    for depth in range(40, 55):
        for place in "contents.0.parts.0.functionCall.args", "generationConfig.responseJsonSchema":
            assert_as_parsed(placed(place + ".a" * depth, 1))
