"""Speaks a sentence and transcribes it through Pipecat's services, and prints a report: pipecat_services.py URL

Pipecat logs to standard error; set LOGURU_LEVEL=WARNING to see only its complaints.
"""

import asyncio
import json
import sys

from pipecat.frames import frames
from pipecat.pipeline.worker import PipelineParams
from pipecat.processors.frame_processor import FrameProcessor
from pipecat.services.openai.stt import OpenAISTTService
from pipecat.services.openai.tts import OpenAITTSService
from pipecat.tests.utils import SleepFrame, run_test

RATE = 24_000


async def through(service: FrameProcessor, sent: list[frames.Frame]) -> list[frames.Frame]:
    """Runs a pipeline of the one service, and returns what left it in either direction."""
    params = PipelineParams(audio_in_sample_rate=RATE, audio_out_sample_rate=RATE)
    down, up = await run_test(service, frames_to_send=sent, pipeline_params=params, start_timeout=60)
    return [*down, *up]


async def main(url: str) -> None:
    talker = OpenAITTSService(base_url=f"{url}/v1", api_key="unused", stop_frame_timeout_s=60)
    spoken = await through(talker, [frames.TTSSpeakFrame("What is the capital of France?")])
    pcm = b"".join(frame.audio for frame in spoken if isinstance(frame, frames.TTSAudioRawFrame))

    # The first two are system frames, which overtake others; the pause keeps the end of the pipeline behind them.
    utterance: list[frames.Frame] = [
        frames.VADUserStartedSpeakingFrame(),
        frames.InputAudioRawFrame(pcm, RATE, 1),
        frames.VADUserStoppedSpeakingFrame(),
        SleepFrame(),
    ]
    heard = await through(OpenAISTTService(base_url=f"{url}/v1", api_key="unused"), utterance)
    report = {
        "seconds": [len(pcm) / 2 / RATE],
        "heard": [frame.text for frame in heard if isinstance(frame, frames.TranscriptionFrame)],
        "errors": [frame.error for frame in spoken + heard if isinstance(frame, frames.ErrorFrame)],
    }
    print(json.dumps(report))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
