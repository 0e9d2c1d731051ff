"""HTTPS on each HTTP client, and on uvloop, against a loopback server."""

import asyncio
import socket
import ssl
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

import wireloom
from support import toy
from support.certificate import write_certificate
from support.relay import Relay
from support.server import DROP, HANG, Reply, Server
from support.ways import WAYS

ALL_WAYS = (*WAYS, "aiohttp-uvloop")
each_way = pytest.mark.parametrize("way", ALL_WAYS, indirect=True)
each_async_way = pytest.mark.parametrize("way", ALL_WAYS[1:], indirect=True)


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    return write_certificate(tmp_path_factory.mktemp("tls"))


@pytest.fixture
def server(certificate, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    with Server(toy.answer, tls=context) as server:
        yield server


@pytest.fixture
def mute():
    """Accepts connections, and never answers a handshake."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"https://127.0.0.1:{listener.getsockname()[1]}"
        yield SimpleNamespace(url=url, accept=listener.accept)


@each_way
def test_calls_share_one_connection(way, server):
    llm = way.connect(server)
    assert way.chat(llm).text == way.stream(llm).text == "Hello"
    assert (len(server.requests), server.connections) == (2, 1)
    way.run(llm.http_client.aclose())


@each_way
def test_a_certificate_must_be_trusted(way, server, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    with pytest.raises(wireloom.TransportError, match="CERTIFICATE_VERIFY_FAILED"):
        way.chat(way.connect(server, max_retries=0))
    assert server.requests == []


@each_way
def test_a_certificate_must_name_the_host(way, server, tmp_path, monkeypatch):
    other = write_certificate(tmp_path, "127.0.0.2")
    server.tls.load_cert_chain(other)
    monkeypatch.setenv("SSL_CERT_FILE", str(other))
    with pytest.raises(wireloom.TransportError, match="IP address mismatch"):
        way.chat(way.connect(server, max_retries=0))
    assert server.requests == []


@each_way
def test_a_server_without_tls_is_an_error(way):
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as threads:

        def refuse():
            with listener.accept()[0] as peer:
                peer.recv(65536)
                peer.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")

        threads.submit(refuse)
        plain = SimpleNamespace(url=f"https://127.0.0.1:{listener.getsockname()[1]}")
        with pytest.raises(wireloom.TransportError, match="SSL"):
            way.chat(way.connect(plain, max_retries=0))


@each_way
def test_a_tunnel_through_a_proxy_is_reused_and_checks_the_certificate(way, server, monkeypatch):
    with Relay(server.server_address[1], as_proxy=True) as proxy:
        monkeypatch.setenv("HTTPS_PROXY", f"http://{proxy.address}")
        llm = way.connect(server)
        assert way.chat(llm).text == way.stream(llm).text == "Hello"
        assert proxy.connections == 1
        way.run(llm.http_client.aclose())
        monkeypatch.delenv("SSL_CERT_FILE")
        with pytest.raises(wireloom.TransportError, match="CERTIFICATE_VERIFY_FAILED"):
            way.chat(way.connect(server, max_retries=0))


@each_way
def test_large_bodies_arrive_whole(way, server):
    words = "".join(map(str, range(300_000)))
    server.play(
        lambda request: toy.answer(request, request.json["messages"][0]["parts"][0]["text"])
    )
    llm = way.connect(server)
    assert (llm.chat(words) if way.name == "httpx" else way.run(llm.achat(words))).text == words
    way.run(llm.http_client.aclose())


@each_way
@pytest.mark.parametrize("fault", [HANG, DROP])
def test_a_stream_that_stops_half_way_is_an_error(way, server, fault):
    server.play(Reply([toy.text("Hi"), fault]))
    llm = way.connect(server, timeout=wireloom.Timeout(read=0.3), max_retries=0)
    with pytest.raises(wireloom.TransportError) as caught:
        way.stream(llm)
    assert caught.value.partial.text == "Hi"
    assert way.run(asyncio.to_thread(server.all_closed))


@each_way
def test_a_stream_is_left_without_the_servers_consent(way, server):
    server.play(Reply([toy.text("Hi"), threading.Event()]))
    assert way.stream(way.connect(server), lambda event: True) is None
    way.close()  # and the fixture finds no socket left over


@each_way
def test_a_handshake_times_out(way, mute):
    llm = way.connect(mute, timeout=wireloom.Timeout(connect=0.1), max_retries=0)
    with pytest.raises(wireloom.TransportError, match="Timeout"):
        way.chat(llm)


@each_async_way
def test_cancelling_a_handshake_closes_its_socket(way, mute):
    async def cancel(llm):
        task = asyncio.ensure_future(llm.achat("Hi"))
        peer, _ = await asyncio.to_thread(mute.accept)
        with peer:
            peer.settimeout(5)
            await asyncio.to_thread(peer.recv, 65536)
            task.cancel()
            return await asyncio.to_thread(peer.recv, 65536)

    assert way.run(cancel(way.connect(mute))) == b""


# Not on uvloop, whose own TLS can log an error if it is cancelled just as a handshake ends.
@pytest.mark.parametrize("way", WAYS[1:], indirect=True)
def test_cancelling_at_any_step_leaves_nothing_open(way, server):
    server.play(Reply([toy.text("Hi"), HANG]))
    way.cancel_at_each_step(way.connect(server), pause=0.001)
    assert way.run(asyncio.to_thread(server.all_closed))


@pytest.mark.parametrize("way", ["aiohttp"], indirect=True)
def test_streams_on_aiohttp_need_little_memory_even_at_their_peak(way, server):
    llm, count = way.connect(server), 20

    async def ask_all():
        return await asyncio.gather(*(llm.astream("Hi").acollect() for _ in range(count)))

    way.stream(llm)  # imports and certificates
    tracemalloc.start()
    try:
        assert {response.text for response in way.run(ask_all())} == {"Hello"}
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert server.connections == count and peak / count < 150_000
    way.run(llm.http_client.aclose())
