"""The made-up work that every contender is given, and the clients that they share."""

import json
import random
from typing import Literal

from support import traffic

KEY = "benchmark"
WIRES = ("openai", "anthropic")
MODELS = {"openai": "gpt-4o-mini", "anthropic": "claude-sonnet-4-6"}
PROMPT = "Tell me about the harbour."
HISTORY = [
    {"role": role, "content": f"{turn}:" + "".join(traffic.words(40))}
    for turn, role in enumerate(["user", *["user", "assistant"] * 24, "user"])
]
ARRIVAL = {"ship": "Marta", "berth": 4, "cargo": ["salt", "timber"], "needs_pilot": True}
DIMENSIONS = 1536
REMARK = "I will look that up."
RESULT_MARK = "[log entry]"
_LOG = "".join(traffic.words(500))[:2000]


def _function(number):
    def search(
        query: str,
        page: int = 1,
        order: Literal["newest", "oldest"] = "newest",
        berths: list[str] | None = None,
    ) -> str:
        """Search one of the harbour's logs, and give the entries that match.

        Args:
            query: The words to look for, with quotes around a phrase.
            page: Which page of the entries to give.
            order: Which entries come first.
            berths: Only entries about these berths.
        """
        return f"{RESULT_MARK} {query} {page}:{_LOG}"

    search.__name__ = f"search_log_{number}"
    return search


FUNCTIONS = [_function(number) for number in range(30)]
BY_NAME = {function.__name__: function for function in FUNCTIONS}


def call_at(step):
    """The id, name and arguments of the call that the model makes at this step."""
    name = FUNCTIONS[step % len(FUNCTIONS)].__name__
    return f"call_{step:024}", name, {"query": "tides", "page": step}


def images(count):
    """Each is 200 kB."""
    return [b"\x89PNG\r\n\x1a\n" + random.Random(n).randbytes(200_000) for n in range(count)]


def agent_history(steps, image_count):
    """A prompt with images, and then `steps` calls with their results."""
    from wireloom import File, Message, Text, ToolCall, run_tool

    history = [Message.user(PROMPT, *(File("image/png", data) for data in images(image_count)))]
    for id, name, arguments in map(call_at, range(steps)):
        call = ToolCall(id=id, name=name, arguments=arguments)
        history += [Message.assistant(Text(REMARK), call), run_tool(call, FUNCTIONS)]
    return history


def connect(wire, url, aiohttp=False):
    import wireloom

    client = wireloom.AiohttpClient() if aiohttp else None
    return wireloom.connect(wire, MODELS[wire], api_key=KEY, base_url=url, http_client=client)


def bare_httpx(wire, url, histories, **settings):
    """What httpx's transport alone costs, given finished requests.

    The call sends one for each history, and gives the text of the last answer.
    """
    import httpx

    from wireloom import CallMode, ChatRequest

    build, transport = connect(wire, url).adapter.build_request, httpx.HTTPTransport()
    requests = [build(ChatRequest(history, **settings), CallMode.ONCE) for history in histories]

    def send_all():
        for raw in requests:
            request = httpx.Request("POST", raw.url, headers=raw.headers, content=raw.body)
            body = transport.handle_request(request).read()
        answer = json.loads(body)
        if wire == "openai":
            return answer["choices"][0]["message"]["content"]
        return answer["content"][0]["text"]

    return send_all


def sdk(wire, url, prefix=""):
    """The SDK's resource for the wire, and how to get the text out of its response."""
    # Their default of 5 s to connect is too little for 200 handshakes on a busy machine.
    settings = {"api_key": KEY, "base_url": url, "timeout": 600}
    if wire == "openai":
        import openai

        client = getattr(openai, f"{prefix}OpenAI")(**settings)
        return client.chat.completions, lambda response: response.choices[0].message.content
    import anthropic

    client = getattr(anthropic, f"{prefix}Anthropic")(**settings)
    return client.messages, lambda response: response.content[0].text


def pydantic_ai_model(wire, url):
    """pydantic-ai's own model for the wire."""
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.anthropic import AnthropicProvider
    from pydantic_ai.providers.openai import OpenAIProvider

    if wire == "openai":
        return OpenAIChatModel(MODELS[wire], provider=OpenAIProvider(base_url=url, api_key=KEY))
    return AnthropicModel(MODELS[wire], provider=AnthropicProvider(base_url=url, api_key=KEY))
