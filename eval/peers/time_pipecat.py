"""Prints Pipecat's milliseconds from the end of speech to the reply's first audio: time_pipecat.py LLM_URL CLIP...

The clips are spoken as live_turn.py speaks them, but straight into the pipeline, with no network between.
"""

import asyncio
import functools
import itertools
import json
import sys
import time

from live_turn import CHUNK_S, INSTRUCTIONS, PATIENCE_S, Clip, read_clip
from peer_models import GGUF, VOICE
from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.audio.vad.vad_analyzer import VADParams
from pipecat.frames.frames import (
    Frame,
    InputAudioRawFrame,
    LLMFullResponseEndFrame,
    TTSAudioRawFrame,
    UserStartedSpeakingFrame,
)
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import LLMContextAggregatorPair, LLMUserAggregatorParams
from pipecat.processors.frame_processor import FrameDirection, FrameProcessor
from pipecat.services.openai.llm import OpenAILLMService
from pipecat.services.piper.tts import PiperTTSService
from pipecat.services.whisper.stt import WhisperSTTService
from pipecat.turns.user_stop import SpeechTimeoutUserTurnStopStrategy
from pipecat.turns.user_turn_strategies import UserTurnStrategies
from pipecat.workers.runner import WorkerRunner
from time_piper import open_voice
from time_whisper import GREEDY, open_whisper

RATE = 16_000
WARM_UPS = 2
RUNS = 3


class GreedyWhisper(WhisperSTTService):
    """Pipecat's own would search with five beams."""

    def _load(self) -> None:
        model = open_whisper()
        model.transcribe = functools.partial(model.transcribe, **GREEDY)
        self._model = model


class Ear(FrameProcessor):
    """Ends the pipeline. A caller who speaks on after a pause makes it forget the reply so far."""

    def __init__(self) -> None:
        super().__init__()
        self.first_audio: float | None = None
        self.reply_ended = False

    def forget(self) -> None:
        self.first_audio, self.reply_ended = None, False

    async def process_frame(self, frame: Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        if isinstance(frame, UserStartedSpeakingFrame):
            self.forget()
        elif isinstance(frame, TTSAudioRawFrame):
            self.first_audio = self.first_audio or time.perf_counter()
        elif isinstance(frame, LLMFullResponseEndFrame):
            self.reply_ended = self.first_audio is not None
        await self.push_frame(frame, direction)


class Assistant:
    def __init__(self, llm_url: str) -> None:
        self.history, self.ear = LLMContext(), Ear()
        replies = OpenAILLMService.Settings(
            model=GGUF.stem, system_instruction=INSTRUCTIONS, max_tokens=96, temperature=0
        )
        self.llm = OpenAILLMService(base_url=llm_url, api_key="none", settings=replies)
        talker = PiperTTSService(download_dir=VOICE.parent, settings=PiperTTSService.Settings(voice=VOICE.stem))
        talker._voice = open_voice()
        # Half a second of silence ends a turn, with no turn model and no further wait.
        turns = LLMUserAggregatorParams(
            vad_analyzer=SileroVADAnalyzer(params=VADParams(stop_secs=0.5)),
            user_turn_strategies=UserTurnStrategies(stop=[SpeechTimeoutUserTurnStopStrategy(user_speech_timeout=0)]),
        )
        caller = LLMContextAggregatorPair(self.history, user_params=turns).user()
        self.worker = PipelineWorker(
            Pipeline([GreedyWhisper(), caller, self.llm, talker, self.ear]),
            params=PipelineParams(audio_in_sample_rate=RATE, audio_out_sample_rate=talker._voice.config.sample_rate),
            enable_rtvi=False,
            idle_timeout_secs=None,
        )

    async def turn_ms(self, clip: Clip) -> float:
        # Leaves the instructions in llama.cpp's cache, and no earlier question.
        await self.llm.run_inference(LLMContext([{"role": "user", "content": "?"}]), max_tokens=1)
        self.history.set_messages([])
        self.ear.forget()
        start = time.perf_counter()
        chunks = itertools.chain(clip.chunks, itertools.repeat(bytes(len(clip.chunks[0]))))
        for count, chunk in enumerate(itertools.islice(chunks, round(PATIENCE_S / CHUNK_S)), start=1):
            await asyncio.sleep(start + count * CHUNK_S - time.perf_counter())
            await self.worker.queue_frame(InputAudioRawFrame(chunk, RATE, 1))
            if count >= len(clip.chunks) and self.ear.reply_ended and self.ear.first_audio:
                return 1000 * (self.ear.first_audio - start - clip.speech_end_s)
        raise RuntimeError(f"Pipecat did not answer {clip.name} in {PATIENCE_S} s")


async def main(llm_url: str, clips: list[Clip]) -> None:
    assistant, runner = Assistant(llm_url), WorkerRunner(handle_sigint=False)
    await runner.add_workers(assistant.worker)
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(runner.run())
        times = [await assistant.turn_ms(clip) for clip in clips[:1] * WARM_UPS + clips * RUNS]
        await runner.cancel()
    print(json.dumps(times[WARM_UPS:]))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], [read_clip(name, RATE) for name in sys.argv[2:]]))
