"""The user's side of a conversation, whatever the client. caller.js is the same for Node."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from openai import AsyncOpenAI

SCENARIO = json.loads(Path(__file__).with_name("scenario.json").read_text())
RATE = 24_000
BYTES_PER_MS = 48
CHUNK_MS = 20
PATIENCE_S = 120


@dataclass
class Caller:
    """Speaks into a microphone, and keeps what the client tells of the conversation."""

    url: str
    bytes_per_ms: int = BYTES_PER_MS
    silence: bytes = b"\0"
    heard: list[str] = field(default_factory=list)
    replies: dict[str, dict[str, Any]] = field(default_factory=dict)
    calls: list[object] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    unspoken: bytearray = field(default_factory=bytearray)
    # Of the reply under way.
    audio: bytearray = field(default_factory=bytearray)
    words: str = ""

    def http(self) -> AsyncOpenAI:
        return AsyncOpenAI(base_url=f"{self.url}/v1", api_key="unused", max_retries=0)

    async def record(self, text: str) -> bytes:
        """The text as 24 kHz PCM, the same each time."""
        async with self.http() as client:
            speech = await client.audio.speech.create(
                model="tts-1", voice="alloy", input=text, response_format="pcm", extra_body={"seed": 1}
            )
            return speech.content

    def say(self, audio: bytes) -> None:
        self.unspoken += audio

    async def microphone(self) -> AsyncIterator[bytes]:
        """What is said, and otherwise silence, in real time and without end."""
        size = CHUNK_MS * self.bytes_per_ms
        due = time.monotonic()
        while True:
            due += CHUNK_MS / 1000
            await asyncio.sleep(due - time.monotonic())
            chunk = bytes(self.unspoken[:size])
            del self.unspoken[:size]
            yield chunk.ljust(size, self.silence)

    @property
    def audio_ms(self) -> int:
        return len(self.audio) // self.bytes_per_ms

    def note_reply(self, item_id: str, status: str) -> None:
        """A spoken item has ended. Clients tell of that more than once."""
        if item_id not in self.replies:
            self.replies[item_id] = {"status": status, "transcript": self.words, "audio_ms": self.audio_ms}
            self.audio, self.words = bytearray(), ""

    def get_weather(self, arguments: object) -> str:
        self.calls.append(arguments)
        return str(SCENARIO["tool_result"])

    async def until(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE_S
        while not condition():
            if self.errors or time.monotonic() > deadline:
                raise RuntimeError(f"the conversation stopped at {self.report()}")
            await asyncio.sleep(CHUNK_MS / 1000)

    async def converse(self, type_for_a_call: Callable[[str], Awaitable[None]]) -> None:
        """Asks for a story, interrupts it with a question, and then types one that must be answered by the tool."""
        first = await self.record(SCENARIO["first_question"])
        second = await self.record(SCENARIO["second_question"])
        earlier = len(self.replies)
        self.say(first)
        await self.until(lambda: self.audio_ms >= 1000)
        self.say(bytes(1000 * BYTES_PER_MS) + second)
        await self.until(lambda: len(self.replies) >= earlier + 2 and len(self.heard) >= 2)
        await type_for_a_call(SCENARIO["typed_question"])
        await self.until(lambda: len(self.replies) >= earlier + 3)

    def report(self) -> dict[str, object]:
        return {"heard": self.heard, "replies": list(self.replies.values()), "calls": self.calls, "errors": self.errors}
