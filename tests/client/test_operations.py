"""`embed`, `count_tokens` and `list_models`, over real sockets."""

from urllib.parse import parse_qsl, urlsplit

import numpy
import pytest

import wireloom
from support.server import HANG, Reply, Server
from wireloom import ModelInfo


def run(way, llm, name, *arguments, **keywords):
    if way.name == "httpx":
        return getattr(llm, name)(*arguments, **keywords)
    return way.run(getattr(llm, f"a{name}")(*arguments, **keywords))


def connect(server, name, **arguments):
    return wireloom.connect(name, api_key="dummy-key", base_url=server.url, **arguments)


def vector(text):
    return [float(text.split()[0]), 0.5]


def openai_vectors(request):
    texts = request.json["input"]
    data = [{"index": n, "embedding": vector(text)} for n, text in enumerate(texts)]
    return Reply.json({"data": data[::-1], "usage": {"prompt_tokens": len(texts)}})


def gemini_vectors(request):
    texts = [each["content"]["parts"][0]["text"] for each in request.json["requests"]]
    return Reply.json({"embeddings": [{"values": vector(text)} for text in texts]})


def cohere_vectors(request):
    return Reply.json({"embeddings": {"float": list(map(vector, request.json["texts"]))}})


def ollama_vectors(request):
    return Reply.json({"embeddings": list(map(vector, request.json["input"]))})


def titan_vector(request):
    return Reply.json({"embedding": vector(request.json["inputText"])})


@pytest.mark.parametrize(
    ("name", "answer", "count", "requests", "path"),
    [
        ("openai/m", openai_vectors, 2049, 2, "/embeddings"),
        ("openai_responses/m", openai_vectors, 2048, 1, "/embeddings"),
        ("mistral/m", openai_vectors, 513, 2, "/v1/embeddings"),
        ("dashscope/m", openai_vectors, 21, 3, "/embeddings"),
        ("gemini/m", gemini_vectors, 201, 3, "/v1beta/models/m:batchEmbedContents"),
        ("cohere/m", cohere_vectors, 97, 2, "/v2/embed"),
        ("bedrock/cohere.embed-v4:0", cohere_vectors, 97, 2, "/model/cohere.embed-v4%3A0/invoke"),
        ("bedrock/amazon.titan", titan_vector, 3, 3, "/model/amazon.titan/invoke"),
        ("ollama/m", ollama_vectors, 513, 2, "/api/embed"),
    ],
)
def test_texts_are_split_by_the_batch_limit_and_keep_their_order(
    name, answer, count, requests, path
):
    with Server(answer) as server, connect(server, name) as llm:
        vectors = llm.embed(str(n) for n in range(count)).vectors
    assert vectors == [[n, 0.5] for n in range(count)]
    assert [request.target for request in server.requests] == [path] * requests


def test_vectors_that_are_longer_than_was_asked_are_refused(way):
    with Server(openai_vectors) as server:
        llm = way.connect(server, "openai")
        assert run(way, llm, "embed", "1", dimensions=2).vectors == [[1, 0.5]]
        with pytest.raises(wireloom.UnsupportedError, match="ignored dimensions=1, and sent 2"):
            run(way, llm, "embed", "1", dimensions=1)


def test_long_texts_are_split_by_their_size_and_usage_adds_up(way):
    texts = [f"{n} " + "é" * 70_000 for n in range(5)]
    with Server(openai_vectors) as server:
        embeddings = run(way, way.connect(server, "openai"), "embed", texts)
    assert [len(request.json["input"]) for request in server.requests] == [2, 2, 1]
    assert [each[0] for each in embeddings.vectors] == [0, 1, 2, 3, 4]
    assert embeddings.usage.input_tokens == 5


def test_one_text_is_not_read_as_its_letters_and_no_text_makes_no_request():
    with Server(openai_vectors) as server, connect(server, "openai/m") as llm:
        assert llm.embed("12 apples").vectors == [[12, 0.5]]
        assert llm.embed([]).vectors == []
        with pytest.raises(TypeError, match="not a NoneType"):
            llm.embed(["1", None])
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "data",
    [
        [],
        [{"index": 0, "embedding": [1]}],
        [{"index": 0, "embedding": [1]}, {"index": 0, "embedding": [2]}],
        [{"index": 0, "embedding": [1]}, {"index": 2, "embedding": [2]}],
        [{"index": 0, "embedding": [1]}, {"index": 1, "embedding": []}],
        [{"index": 0, "embedding": [1]}, {"index": 1, "embedding": None}],
        [{"index": 0, "embedding": [1]}, {"index": 1, "embedding": [None]}],
        [{"index": n, "embedding": [1]} for n in range(3)],
    ],
)
def test_anything_but_one_vector_for_each_text_is_an_error(data):
    with Server(Reply.json({"data": data})) as server, connect(server, "openai/m") as llm:
        with pytest.raises(wireloom.CorruptFrameError):
            llm.embed(["a", "b"])


def test_vectors_that_a_spec_reads_as_any_json_are_still_checked():
    replies = [Reply.json({"embeddings": {"float": [[1, 0.5], [n]]}}) for n in (2, "2", True)]
    with Server(*replies) as server, connect(server, "bedrock/cohere.embed-english-v3") as llm:
        assert repr(llm.embed(["a", "b"]).vectors) == "[[1.0, 0.5], [2.0]]"
        for _ in replies[1:]:
            with pytest.raises(wireloom.CorruptFrameError, match="wrong shape"):
                llm.embed(["a", "b"])


def test_only_the_batch_that_failed_is_sent_again(way):
    busy = Reply.json({"error": {"message": "slow down"}}, 429)
    with Server(openai_vectors, busy, openai_vectors) as server:
        llm = way.connect(server, "dashscope")
        assert len(run(way, llm, "embed", map(str, range(11))).vectors) == 11
    assert [len(request.json["input"]) for request in server.requests] == [10, 1, 1]


@pytest.mark.parametrize("status", [200, 401])
@pytest.mark.parametrize("name", ["openai/m", "gemini/m"])
def test_errors_are_typed_and_hide_the_key(name, status):
    body = {"error": {"message": "bad key dummy-key", "code": 401}}
    with Server(Reply.json(body, status)) as server, connect(server, name) as llm:
        for operation in llm.list_models, lambda: llm.embed("a"), lambda: llm.count_tokens("a"):
            with pytest.raises(wireloom.AuthenticationError) as caught:
                operation()
            assert "dummy-key" not in str(caught.value)


def query_of(request):
    return dict(parse_qsl(urlsplit(request.target).query))


@pytest.mark.parametrize(
    ("name", "parameter", "page"),
    [
        (
            "anthropic",
            "after_id",
            lambda id, more: {"data": [{"id": id}], "has_more": more, "last_id": id},
        ),
        (
            "gemini",
            "pageToken",
            lambda id, more: {"models": [{"name": f"models/{id}"}], "nextPageToken": id * more},
        ),
        (
            "cohere",
            "page_token",
            lambda id, more: {"models": [{"name": id}], "next_page_token": id if more else None},
        ),
    ],
)
def test_a_list_follows_every_page(way, name, parameter, page):
    names = ["a&b=c", "{model}", "last"]
    with Server(*(Reply.json(page(each, each != "last")) for each in names)) as server:
        assert run(way, way.connect(server, name), "list_models") == list(map(ModelInfo, names))
    assert [query_of(request).get(parameter) for request in server.requests] == [None, *names[:2]]
    assert {(request.method, request.body) for request in server.requests} == {("GET", b"")}


def test_pages_that_repeat_are_an_error():
    with Server(Reply.json({"models": [], "nextPageToken": "again"})) as server:
        with pytest.raises(wireloom.CorruptFrameError, match="do not come to an end"):
            wireloom.list_models("gemini", api_key="dummy-key", base_url=server.url)
    assert len(server.requests) == 2


def test_a_count_is_of_the_request_that_chat_would_send():
    def weather(city: str) -> str:
        """The weather."""

    tools = [weather, wireloom.McpServer("docs", "https://example.com/mcp")]
    with Server(Reply.json({"input_tokens": 41})) as server:
        with connect(server, "anthropic/m", defaults={"system": "Be brief."}) as llm:
            count = llm.count_tokens("Hi", tools=tools, max_tokens=9, headers={"x-a": "1"})
    [request] = server.requests
    assert (count, request.target) == (41, "/v1/messages/count_tokens")
    assert request.json.keys() == {"model", "messages", "system", "tools", "mcp_servers"}
    assert "mcp" in request.headers["anthropic-beta"]
    assert (request.headers["x-a"], request.headers["x-api-key"]) == ("1", "dummy-key")


def test_any_operation_has_the_client_s_default_headers():
    with Server(Reply.json({"data": []})) as server:
        with connect(server, "openai/m", defaults={"headers": {"x-team": "a"}}) as llm:
            assert wireloom.Fallback(llm).operate("list_models", dict) == {}
    assert server.requests[0].headers["x-team"] == "a"


def test_what_a_provider_lacks_is_refused_before_any_request():
    with Server() as server:
        for name in "anthropic/m", "gemini_grpc/m", "tgi/m":
            with connect(server, name) as llm, pytest.raises(wireloom.UnsupportedError):
                llm.embed("a")
        with connect(server, "ollama/m") as llm, pytest.raises(wireloom.UnsupportedError):
            llm.count_tokens("a")
    assert server.requests == []


def test_a_fallback_never_mixes_the_vectors_of_two_models():
    with Server(Reply.json({}, 503)) as down, Server(openai_vectors) as up:
        models = (connect(server, "openai/m", max_retries=0) for server in (down, up))
        with wireloom.Fallback(*models) as llm, pytest.raises(wireloom.OverloadedError):
            llm.embed("1")
    assert up.requests == []


@pytest.mark.parametrize("wrap", [lambda llm: llm, wireloom.Fallback])
@pytest.mark.parametrize(("name", "arguments"), [("embed", ["1"]), ("list_models", [])])
def test_operations_take_headers_and_a_timeout_as_chat_does(way, wrap, name, arguments):
    answer = Reply.json({"data": [{"id": "m", "embedding": [0.5]}]})
    with Server(answer, answer, Reply([HANG])) as server:
        defaults = {"headers": {"x-team": "usual"}, "max_tokens": 5}
        with wrap(connect(server, "openai/m", defaults=defaults, max_retries=0)) as llm:
            run(way, llm, name, *arguments, headers={"x-team": "once"})
            run(way, llm, name, *arguments)
            with pytest.raises(wireloom.TransportError):
                run(way, llm, name, *arguments, timeout=0.05)
    assert [request.headers["x-team"] for request in server.requests[:2]] == ["once", "usual"]


def test_embed_takes_numpys_texts_and_numbers():
    with Server(openai_vectors) as server, connect(server, "openai/m") as llm:
        embeddings = llm.embed(numpy.array(["1", "2"]), dimensions=numpy.int64(2))
    assert embeddings.vectors == [[1, 0.5], [2, 0.5]]
    assert server.requests[0].json["dimensions"] == 2
