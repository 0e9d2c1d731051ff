"""A Gemini stream over gRPC, against Google's client. Run as a module, this is the server."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from support import traffic

from .report import figure, table, times
from .workload import KEY, PROMPT

_DELTAS = 2000
_MODEL = "gemini-2.5-flash"
_REQUEST = {"model": f"models/{_MODEL}", "contents": [{"parts": [{"text": PROMPT}]}]}


def _connect(address):
    import wireloom

    return wireloom.connect("gemini_grpc", _MODEL, api_key=KEY, base_url=f"https://{address}")


def wireloom_grpc(address):
    llm = _connect(address)

    def stream():
        with llm.stream(PROMPT) as events:
            for _ in events:
                pass
        return events.response.text

    return stream


def wireloom_grpc_async(address):
    llm = _connect(address)

    async def stream():
        async with llm.astream(PROMPT) as events:
            async for _ in events:
                pass
        return events.response.text

    return stream


@cache
def _google_client(address, is_async):
    """Given a channel, the client looks for no credentials."""
    import grpc
    from google.ai import generativelanguage_v1beta as google

    kind = google.GenerativeServiceAsyncClient if is_async else google.GenerativeServiceClient
    roots = grpc.ssl_channel_credentials(Path(os.environ["SSL_CERT_FILE"]).read_bytes())
    channel = (grpc.aio if is_async else grpc).secure_channel(address, roots)
    transport = kind.get_transport_class("grpc_asyncio" if is_async else "grpc")
    return kind(transport=transport(channel=channel))


def google_grpc(address):
    client = _google_client(address, False)

    def stream():
        chunks = client.stream_generate_content(_REQUEST)
        return "".join(p.text for chunk in chunks for p in chunk.candidates[0].content.parts)

    return stream


def google_grpc_async(address):
    async def stream():
        # The channel must be made while its loop runs.
        chunks = await _google_client(address, True).stream_generate_content(_REQUEST)
        return "".join([p.text async for c in chunks for p in c.candidates[0].content.parts])

    return stream


def measure(bench):
    pairs = {
        "A message of a gRPC stream": (wireloom_grpc, google_grpc),
        "the same, async": (wireloom_grpc_async, google_grpc_async),
    }
    command = [sys.executable, "-m", __name__]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=bench.environment, **pipes) as server:
        address, text = f"127.0.0.1:{int(server.stdout.readline())}", traffic.words(_DELTAS)
        how = {"rounds": 8, "expected": "".join(text), "own_venv": True}
        rows = []
        for label, pair in pairs.items():
            ours, theirs = bench.race(pair, [address], **how).values()
            cells = [figure(seconds / _DELTAS * 1e6) for seconds in (ours, theirs)]
            rows.append([label, *cells, times(theirs / ours)])
    return table(["µs of CPU", "wireloom", "Google's client", "ratio"], rows)


def _serve():
    import grpc
    from google.ai.generativelanguage_v1beta import GenerateContentResponse as Response

    payloads = traffic.stream("gemini", traffic.words(_DELTAS)).payloads
    messages = [Response.serialize(Response.from_json(payload)) for payload in payloads]
    method = grpc.unary_stream_rpc_method_handler(lambda request, context: iter(messages))
    service = "google.ai.generativelanguage.v1beta.GenerativeService"
    handler = grpc.method_handlers_generic_handler(service, {"StreamGenerateContent": method})
    server = grpc.server(ThreadPoolExecutor(2), [handler])
    pem = Path(os.environ["SSL_CERT_FILE"]).read_bytes()
    port = server.add_secure_port("127.0.0.1:0", grpc.ssl_server_credentials([(pem, pem)]))
    server.start()
    print(port, flush=True)
    sys.stdin.read()  # ends with the parent, however that ends
    os._exit(0)


if __name__ == "__main__":
    _serve()
