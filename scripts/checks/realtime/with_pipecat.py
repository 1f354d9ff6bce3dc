"""Holds a conversation through a Pipecat pipeline, and prints a report: with_pipecat.py URL

Pipecat logs to standard error; set LOGURU_LEVEL=WARNING to see only its complaints.
"""

import asyncio
import json
import sys

from caller import BYTES_PER_MS, RATE, SCENARIO, Caller
from pipecat.frames import frames
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import LLMContextAggregatorPair
from pipecat.services.llm_service import FunctionCallParams
from pipecat.services.openai.realtime import events
from pipecat.services.openai.realtime.llm import OpenAIRealtimeLLMService
from pipecat.transports.base_input import BaseInputTransport
from pipecat.transports.base_output import BaseOutputTransport
from pipecat.transports.base_transport import TransportParams
from pipecat.workers.runner import WorkerRunner


class Microphone(BaseInputTransport):
    async def start(self, frame: frames.StartFrame) -> None:
        await super().start(frame)
        await self.set_transport_ready(frame)


class Speaker(BaseOutputTransport):
    async def start(self, frame: frames.StartFrame) -> None:
        await super().start(frame)
        await self.set_transport_ready(frame)

    async def write_audio_frame(self, frame: frames.OutputAudioRawFrame) -> bool:
        await asyncio.sleep(len(frame.audio) / BYTES_PER_MS / 1000)
        return True


def realtime_service(caller: Caller) -> OpenAIRealtimeLLMService:
    session = events.SessionProperties(
        instructions=SCENARIO["instructions"],
        tools=[{"type": "function", **SCENARIO["tool"]}],
        tool_choice="none",
        audio=events.AudioConfiguration(input=events.AudioInput(transcription=events.InputAudioTranscription())),
    )
    service = OpenAIRealtimeLLMService(
        api_key="unused",
        base_url=f"{caller.url.replace('http', 'ws', 1)}/v1/realtime",
        settings=OpenAIRealtimeLLMService.Settings(session_properties=session),
    )

    async def on_frame(_: object, frame: frames.Frame) -> None:
        if isinstance(frame, frames.TTSAudioRawFrame):
            caller.audio += frame.audio
        elif isinstance(frame, frames.TTSTextFrame):
            caller.words += frame.text
        elif isinstance(frame, frames.TranscriptionFrame):
            caller.heard.append(frame.text)
        elif isinstance(frame, frames.ErrorFrame):
            caller.errors.append(frame.error)

    async def on_item(_: object, item_id: str, item: events.ConversationItem | None) -> None:
        if item and item.role == "assistant" and item.status:
            caller.note_reply(item_id, item.status)

    async def get_weather(call: FunctionCallParams) -> None:
        await call.result_callback(caller.get_weather(call.arguments))

    service.add_event_handler("on_before_push_frame", on_frame)
    service.add_event_handler("on_conversation_item_updated", on_item)
    service.register_function(SCENARIO["tool"]["name"], get_weather)
    return service


async def main(url: str) -> None:
    caller = Caller(url)
    service = realtime_service(caller)
    transport = TransportParams(audio_in_enabled=True, audio_out_enabled=True)
    microphone = Microphone(transport)
    user, assistant = LLMContextAggregatorPair(LLMContext([{"role": "user", "content": "Say hello."}]))
    worker = PipelineWorker(
        Pipeline([microphone, user, service, Speaker(transport), assistant]),
        params=PipelineParams(audio_in_sample_rate=RATE, audio_out_sample_rate=RATE),
        enable_rtvi=False,
        enable_tracing=False,
    )
    started = asyncio.Event()
    worker.add_event_handler("on_pipeline_started", lambda *_: started.set())

    async def send_audio() -> None:
        async for chunk in caller.microphone():
            await microphone.push_audio_frame(frames.InputAudioRawFrame(chunk, RATE, 1))

    async def type_for_a_call(text: str) -> None:
        item = events.ConversationItem(
            type="message", role="user", content=[events.ItemContent(type="input_text", text=text)]
        )
        await service.send_client_event(events.ConversationItemCreateEvent(item=item))
        response = events.ResponseProperties(output_modalities=["audio"], tool_choice="required")
        await service.send_client_event(events.ResponseCreateEvent(response=response))

    runner = WorkerRunner(handle_sigint=False)
    await runner.add_workers(worker)
    async with asyncio.TaskGroup() as group:
        group.create_task(runner.run())
        await caller.until(started.is_set)
        sending = group.create_task(send_audio())
        # A Pipecat bot speaks first: that is when the service sends its context.
        await worker.queue_frame(frames.LLMRunFrame())
        await caller.until(lambda: caller.replies)
        await caller.converse(type_for_a_call)
        greeting_id, story_id, *_ = caller.replies
        story = await asyncio.wait_for(service.retrieve_conversation_item(story_id), 60)
        sending.cancel()
        await runner.cancel()
    greeting = caller.replies.pop(greeting_id)
    print(json.dumps(caller.report() | {"greeting": greeting, "story_kept": story.content[0].transcript}))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
