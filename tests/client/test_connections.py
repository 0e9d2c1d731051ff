import asyncio
import gc
import multiprocessing
import pickle
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import wireloom
from support import toy
from support.server import DROP, HANG, Reply
from support.toy import DONE, text
from support.ways import WAYS

only_async = pytest.mark.parametrize("way", WAYS[1:], indirect=True)


def echo(request):
    return toy.answer(request, request.json["messages"][0]["parts"][0]["text"])


def test_each_event_arrives_before_the_next_is_sent(way, server):
    gates = {piece: threading.Event() for piece in "abc"}
    server.play(Reply([*(step for p in gates for step in (text(p), gates[p])), DONE]))

    def see(event):
        if isinstance(event, wireloom.TextDelta):
            gates[event.text].set()

    assert way.stream(way.connect(server, max_retries=0), see).text == "abc"


def test_finished_calls_share_one_connection(way, server, monkeypatch):
    for module in ("httpx_exchange", "aiohttp_exchange"):  # a busy machine may be late
        monkeypatch.setattr(f"wireloom.transport.http.{module}.DRAIN_SECONDS", 10)
    llm = way.connect(server)
    way.chat(llm)
    server.play(Reply([text("Hi"), DONE, 0.01, b"data: [DONE]\n\n"]))
    way.stream(llm)
    way.stream(llm, lambda event: isinstance(event, wireloom.FinalResponse))
    way.stream(llm)
    assert (len(server.requests), server.connections) == (4, 1)


@pytest.mark.parametrize("after", [[HANG], [DROP], [b": ping\n\n", 0.02] * 50_000])
def test_nothing_after_the_terminal_holds_up_or_spoils_the_answer(way, server, after):
    server.play(Reply([text("Hi"), DONE, *after]))
    assert way.stream(way.connect(server)).text == "Hi"
    assert server.all_closed()


def test_a_connection_that_the_server_closed_while_idle_is_replaced(way, server):
    body = b'{"kind": "done"}'
    server.play(Reply([b"HTTP/1.1 200 OK\r\ncontent-length: 16\r\n\r\n" + body], None), toy.answer)
    llm = way.connect(server)
    way.chat(llm)
    assert server.all_closed()
    assert way.chat(llm).text == "Hello"


def test_leaving_early_closes_the_connection(way, server):
    server.play(Reply([text("Hi"), HANG]))
    assert way.stream(way.connect(server), lambda event: True) is None
    assert server.connections == 1 and server.all_closed()


def test_a_stream_sends_nothing_until_it_is_read(way, server):
    llm = way.connect(server)
    llm.stream("Hi").close()
    way.run(llm.astream("Hi").aclose())
    assert server.connections == 0


def test_dropping_a_stream_closes_the_connection(server):
    server.play(Reply([text("Hi"), HANG]))
    llm = wireloom.connect(toy, "m", api_key="k", base_url=server.url)
    next(llm.stream("Hi"))
    assert server.connections == 1 and server.all_closed()


@pytest.mark.parametrize("status", [200, None])
def test_ctrl_c_closes_the_connection(way, call, server, status):
    def interrupt(request):
        main = threading.main_thread().ident
        threading.Timer(0.05, signal.pthread_kill, (main, signal.SIGINT)).start()
        return Reply([HANG], status)

    if threading.current_thread() is not threading.main_thread():
        pytest.skip("only the main thread gets signals")
    server.play(interrupt)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            call(way.connect(server))
    finally:
        signal.signal(signal.SIGINT, before)
    way.run(asyncio.sleep(0))
    assert len(server.requests) == 1 and server.all_closed()


@only_async
def test_cancelling_at_any_step_leaves_nothing_open(way, server):
    server.play(Reply([text("Hi"), HANG]))
    way.cancel_at_each_step(way.connect(server), pause=0.0005)
    assert server.requests and way.run(asyncio.to_thread(server.all_closed))


@only_async
@pytest.mark.parametrize("keep", [True, False])
def test_the_end_of_a_loop_closes_abandoned_streams(way, server, keep):
    server.play(Reply([text("Hi"), HANG]))
    llm, kept = way.connect(server), []

    async def abandon():
        for _ in range(10):
            stream = llm.astream("Hi")
            await anext(stream)
            if keep:
                kept.append(stream)

    asyncio.run(abandon())
    assert server.connections == 10 and server.all_closed()


@only_async
def test_one_client_serves_successive_loops(way, server):
    llm = way.connect(server)
    for _ in range(3):
        assert asyncio.run(llm.achat("Hi")).text == "Hello"
        assert server.all_closed()


@pytest.mark.parametrize("ending", ["close", "aclose", "drop"])
def test_an_ended_client_closes_its_connections(way, server, ending):
    client = wireloom.AiohttpClient() if way.name == "aiohttp" else None
    llm = wireloom.connect(toy, "m", api_key="k", base_url=server.url, http_client=client)
    way.stream(llm)
    assert len(server.open) == 1
    if ending == "close":
        (client or llm).close()
    elif ending == "aclose":
        way.run((client or llm).aclose())
    else:
        del llm, client
        gc.collect()
    assert way.run(asyncio.to_thread(server.all_closed))


def test_one_client_serves_many_threads(way, server):
    server.play(echo)
    llm = way.connect(server, max_retries=0)

    def ask(words):
        stream = llm.stream(words)
        return (stream.collect() if way.name == "httpx" else asyncio.run(stream.acollect())).text

    prompts = [f"prompt {n}" for n in range(48)]
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(ask, prompts)) == prompts


@only_async
def test_more_streams_run_at_once_than_a_default_pool_allows(way, server):
    prompts, everyone = [f"prompt {n}" for n in range(150)], threading.Event()

    def wait_for_all(request):
        if len(server.requests) == len(prompts):
            everyone.set()
        return Reply([everyone, *echo(request).body])

    async def ask_all():
        return await asyncio.gather(*(llm.astream(prompt).acollect() for prompt in prompts))

    server.play(wait_for_all)
    llm = way.connect(server, max_retries=0)
    assert [response.text for response in way.run(ask_all())] == prompts


def test_a_slow_reader_slows_the_server(way, server):
    sent = []

    def flood():
        while len(sent) < 2000:
            sent.append(1)
            yield text("x" * 65536)

    def dawdle(event):
        time.sleep(0.2)
        return True

    async def adawdle():
        async with llm.astream("Hi") as stream:
            await anext(stream)
            await asyncio.sleep(0.2)

    server.play(Reply(flood()))
    llm = way.connect(server)
    way.stream(llm, dawdle) if way.name == "httpx" else way.run(adawdle())
    assert 0 < len(sent) < 600  # what the kernel's buffers hold


def test_a_used_client_can_be_pickled(way, server):
    llm = way.connect(server, toy.variant(path="/other"))
    way.chat(llm)
    with pickle.loads(pickle.dumps(llm)) as copy:
        assert way.stream(copy).text == "Hello"
    assert [(r.target, r.headers["authorization"]) for r in server.requests] == [
        ("/other", f"Bearer {toy.KEY}")
    ] * 2


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_opens_its_own_connection(way, server):
    llm = way.connect(server, max_retries=0)
    way.chat(llm)

    def in_child():
        response = llm.chat("Hi") if way.name == "httpx" else asyncio.run(llm.achat("Hi"))
        llm.http_client.close()
        assert response.text == "Hello"

    child = multiprocessing.get_context("fork").Process(target=in_child)
    child.start()
    child.join()
    assert way.chat(llm).text == "Hello"
    assert (child.exitcode, len(server.requests), server.connections) == (0, 3, 2)


def test_a_blocked_event_loop_is_not_taken_for_a_silent_server_on_aiohttp(server):
    server.play(Reply([text("Hel"), go_on := threading.Event(), text("lo"), DONE, HANG]))

    def block():
        go_on.set()
        time.sleep(0.7)

    async def main():
        settings = {
            "api_key": toy.KEY,
            "base_url": server.url,
            "timeout": wireloom.Timeout(read=0.5),
        }
        async with wireloom.connect(
            toy, "m", http_client=wireloom.AiohttpClient(), **settings
        ) as llm:
            async for event in (stream := llm.astream("Hi")):
                if isinstance(event, wireloom.TextDelta) and event.text == "Hel":
                    asyncio.get_running_loop().call_soon(block)
            return stream.response.text

    assert asyncio.run(main()) == "Hello"
