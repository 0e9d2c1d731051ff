import asyncio
import socket
import subprocess
import sys
import threading
import time
from http.client import parse_headers
from types import SimpleNamespace

import httpx
import pytest

import wireloom
from support import toy
from support.server import HANG, Reply, Server


def connect(server, client):
    return wireloom.connect(toy, "m", api_key="k", base_url=server.url, http_client=client)


def test_the_callers_client_is_used_and_left_open(server):
    with httpx.Client(headers={"x-mine": "1"}) as client:
        with connect(server, client) as llm:
            assert llm.chat("Hi").text == llm.stream("Hi").collect().text == "Hello"
            server.play(Reply([toy.DONE, HANG]))
            assert llm.stream("Hi").collect().finish_reason == "stop"
            with pytest.raises(wireloom.ConfigError, match="cannot make async calls"):
                asyncio.run(llm.achat("Hi"))
        assert not client.is_closed
    assert [request.headers["x-mine"] for request in server.requests] == ["1"] * 3


def test_the_callers_async_client_is_used_and_left_open(server):
    async def main():
        async with httpx.AsyncClient(headers={"x-mine": "1"}) as client:
            async with connect(server, client) as llm:
                assert (await llm.astream("Hi").acollect()).text == "Hello"
                with pytest.raises(wireloom.ConfigError, match="cannot make sync calls"):
                    llm.chat("Hi")
            assert not client.is_closed

    asyncio.run(main())
    assert server.requests[0].headers["x-mine"] == "1"


def test_the_callers_client_follows_no_redirect_either(server):
    with Server(toy.answer) as other, httpx.Client(follow_redirects=True) as client:
        server.play(Reply(b"", 307, {"location": other.url}))
        with pytest.raises(wireloom.ProviderError, match="not followed"):
            connect(server, client).chat("Hi")
    assert other.connections == 0


def test_the_callers_hook_may_read_the_body(server):
    with httpx.Client(event_hooks={"response": [httpx.Response.read]}) as client:
        assert connect(server, client).stream("Hi").collect().text == "Hello"


def test_proxy_variables_are_honoured(way, server, monkeypatch):
    with Server(toy.answer) as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        way.stream(way.connect(server))
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        way.stream(way.connect(server))
    assert [request.target for request in proxy.requests] == [f"{server.url}/chat"]
    assert len(server.requests) == 1


def test_an_upload_that_nobody_reads_times_out(way):
    with socket.create_server(("127.0.0.1", 0)) as deaf:
        address = SimpleNamespace(url=f"http://127.0.0.1:{deaf.getsockname()[1]}")
        llm, prompt = way.connect(address, timeout=0.1, max_retries=0), "x" * 20_000_000
        with pytest.raises(wireloom.TransportError, match="Timeout"):
            llm.chat(prompt) if way.name == "httpx" else way.run(llm.achat(prompt))
        way.close()


def test_the_read_time_out_bounds_each_silence_of_an_upload(way):
    def read_slowly(listener):
        with listener.accept()[0] as peer, peer.makefile("rb") as incoming:
            incoming.readline()
            left = int(parse_headers(incoming)["content-length"])
            while left and (piece := incoming.read(min(left, 1 << 20))):
                left -= len(piece)
                time.sleep(0.04)
            peer.sendall(b'HTTP/1.1 200 OK\r\ncontent-length: 16\r\n\r\n{"kind": "done"}')

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=read_slowly, args=(listener,), daemon=True).start()
        address = SimpleNamespace(url=f"http://127.0.0.1:{listener.getsockname()[1]}")
        llm, prompt = way.connect(address, timeout=0.6, max_retries=0), "x" * 40_000_000
        response = llm.chat(prompt) if way.name == "httpx" else way.run(llm.achat(prompt))
        assert response.finish_reason == "stop"


def test_a_large_request_arrives_whole(way, server):
    llm, prompt = way.connect(server), "é" * 1_000_000
    llm.chat(prompt) if way.name == "httpx" else way.run(llm.achat(prompt))
    assert server.requests[0].json["messages"][0]["parts"][0]["text"] == prompt


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "aiohttp", None)
    with pytest.raises(wireloom.ConfigError, match=r"pip install 'wireloom\[aiohttp\]'"):
        wireloom.AiohttpClient()


def test_connect_imports_no_http_library():
    program = (
        "import sys, wireloom as w;"
        "w.connect(w.Provider(name='p', framer=None, adapter=None), 'm', base_url='http://127.0.0.1');"
        "print({'httpx', 'aiohttp', 'asyncio', 'ssl'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


def test_httpx_is_imported_without_its_command_which_still_works():
    program = (
        "import sys, wireloom.transport.environment;"
        "print({'httpx', 'click', 'rich'} & set(sys.modules));"
        "from httpx._main import main; main(['--help'])"
    )
    loaded, _, usage = subprocess.check_output(
        [sys.executable, "-c", program], text=True
    ).partition("\n")
    assert loaded == "{'httpx'}" and "--follow-redirects" in usage
