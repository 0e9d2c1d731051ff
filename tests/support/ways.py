"""Runs one test on each HTTP client: httpx sync, httpx async and aiohttp."""

import asyncio
import time
from contextlib import ExitStack

import pytest

import wireloom
from support import toy

WAYS = ("httpx", "httpx-async", "aiohttp")
QUICK = wireloom.Backoff(first=0.002)


class Way(ExitStack):
    """Gives sync and async calls one blocking face. It closes what it has opened."""

    def __init__(self, name):
        super().__init__()
        self.name = name.removesuffix("-uvloop")
        new_loop = None if name == self.name else pytest.importorskip("uvloop").new_event_loop
        self.run = self.enter_context(asyncio.Runner(loop_factory=new_loop)).run

    def connect(self, server, provider=toy, **settings):
        if self.name == "aiohttp":
            settings["http_client"] = wireloom.AiohttpClient()
        defaults = {"api_key": toy.KEY, "base_url": server.url, "backoff": QUICK, "model": "m"}
        return self.enter_context(wireloom.connect(provider, **defaults | settings))

    def chat(self, llm):
        return llm.chat("Hi") if self.name == "httpx" else self.run(llm.achat("Hi"))

    def stream(self, llm, see=lambda event: False):
        """The response; or `None` if `see`, which gets each event, has asked to leave early."""
        if self.name != "httpx":
            return self.run(self._astream(llm, see))
        with llm.stream("Hi") as stream:
            for event in stream:
                if see(event):
                    return None
        return stream.response

    def cancel_at_each_step(self, llm, pause):
        """Starts streams, and cancels each one turn of the event loop later than the last."""

        async def cancel_after(steps):
            task = asyncio.ensure_future(llm.astream("Hi").acollect())
            for _ in range(steps):
                time.sleep(pause)
                await asyncio.sleep(0)
            task.cancel()
            with pytest.raises(asyncio.CancelledError):
                await task

        for steps in range(30):
            self.run(cancel_after(steps))

    async def _astream(self, llm, see):
        async with llm.astream("Hi") as stream:
            async for event in stream:
                if see(event):
                    return None
        return stream.response
