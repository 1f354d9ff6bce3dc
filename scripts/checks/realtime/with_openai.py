"""Holds a conversation through the official openai client, and prints a report: with_openai.py URL"""

import asyncio
import base64
import json
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from caller import SCENARIO, Caller
from openai.resources.realtime.realtime import AsyncRealtimeConnection
from openai.types.realtime import RealtimeServerEvent
from pydantic import TypeAdapter


class Call:
    """What an application writes around this client: it plays, truncates and runs tools itself."""

    def __init__(self, caller: Caller, connection: AsyncRealtimeConnection) -> None:
        self.caller = caller
        self.connection = connection
        self.events: list[dict[str, Any]] = []
        # The item being played, and when it began.
        self.playing: tuple[str, float] | None = None

    def all(self, kind: str) -> list[dict[str, Any]]:
        return [event for event in self.events if event["type"] == kind]

    async def send_audio(self) -> None:
        async for chunk in self.caller.microphone():
            await self.connection.input_audio_buffer.append(audio=base64.b64encode(chunk).decode())

    async def receive(self) -> None:
        async for event in self.connection:
            self.events.append(event.to_dict())
            await self.handle(event)

    async def handle(self, event: RealtimeServerEvent) -> None:
        if event.type == "error":
            self.caller.errors.append(event.error.message)
        elif event.type == "conversation.item.input_audio_transcription.completed":
            self.caller.heard.append(event.transcript)
        elif event.type == "response.output_audio_transcript.delta":
            self.caller.words += event.delta
        elif event.type == "response.output_audio.delta":
            self.playing = self.playing or (event.item_id, time.monotonic())
            self.caller.audio += base64.b64decode(event.delta)
        elif event.type == "input_audio_buffer.speech_started" and self.playing:
            item_id, began = self.playing
            played_ms = min(round(1000 * (time.monotonic() - began)), self.caller.audio_ms)
            await self.connection.conversation.item.truncate(item_id=item_id, content_index=0, audio_end_ms=played_ms)
        elif event.type == "response.done":
            self.playing = None
            if event.response.status == "failed":
                self.caller.errors.append(str(event.response.status_details))
            for item in event.response.output or []:
                await self.finish(item.to_dict())

    async def finish(self, item: dict[str, Any]) -> None:
        if item["type"] == "function_call":
            result = self.caller.get_weather(json.loads(item["arguments"]))
            await self.connection.conversation.item.create(
                item={"type": "function_call_output", "call_id": item["call_id"], "output": result}
            )
            await self.connection.response.create()
        else:
            self.caller.note_reply(item["id"], item["status"])

    async def words_of(self, item_id: str) -> str:
        """As the server now holds them."""
        await self.connection.conversation.item.retrieve(item_id=item_id)
        await self.caller.until(lambda: self.all("conversation.item.retrieved"))
        return str(self.all("conversation.item.retrieved")[0]["item"]["content"][0]["transcript"])

    async def type_for_a_call(self, text: str) -> None:
        await self.connection.conversation.item.create(
            item={"type": "message", "role": "user", "content": [{"type": "input_text", "text": text}]}
        )
        await self.connection.response.create(response={"tool_choice": "required"})


@asynccontextmanager
async def connect(caller: Caller, audio_format: str = "audio/pcm") -> AsyncIterator[Call]:
    session: Any = {
        "type": "realtime",
        "instructions": SCENARIO["instructions"],
        "tools": [{"type": "function", **SCENARIO["tool"]}],
        "tool_choice": "none",
        "audio": {
            "input": {"format": {"type": audio_format}, "transcription": {"model": "whisper-1", "language": "en"}},
            "output": {"format": {"type": audio_format}},
        },
    }
    async with (
        caller.http() as client,
        client.realtime.connect(model="gpt-realtime") as connection,
        asyncio.TaskGroup() as group,
    ):
        await connection.session.update(session=session)
        call = Call(caller, connection)
        tasks = group.create_task(call.send_audio()), group.create_task(call.receive())
        yield call
        for task in tasks:
            task.cancel()
    # The client builds its events without checking them, so its own types are applied here.
    TypeAdapter(list[RealtimeServerEvent]).validate_python(call.events)


async def main(url: str) -> None:
    caller = Caller(url)
    async with connect(caller) as call:
        await caller.converse(call.type_for_a_call)
        story = await call.words_of(next(iter(caller.replies)))
    print(json.dumps(caller.report() | {"story_kept": story}))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
