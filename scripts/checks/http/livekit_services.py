"""Speaks a sentence and transcribes it through LiveKit's Python plugin, and prints a report: livekit_services.py URL"""

import asyncio
import json
import sys

from livekit.agents import APIConnectOptions
from livekit.plugins import openai

# With the first pair LiveKit asks for MP3 in server-sent events and for json; with the second, for plain MP3 and for
# verbose_json.
MODELS = [("gpt-4o-mini-tts", "gpt-4o-mini-transcribe"), ("tts-1", "whisper-1")]
ONE_TRY = APIConnectOptions(max_retry=0)


async def main(url: str) -> None:
    seconds: list[float] = []
    heard: list[str] = []
    errors: list[str] = []
    for speech_model, transcription_model in MODELS:
        talker = openai.TTS(base_url=f"{url}/v1", api_key="unused", model=speech_model)
        recogniser = openai.STT(base_url=f"{url}/v1", api_key="unused", model=transcription_model)
        async with talker, recogniser:
            talker.on("error", lambda error: errors.append(repr(error)))
            recogniser.on("error", lambda error: errors.append(repr(error)))
            speech = await talker.synthesize("What is the capital of France?", conn_options=ONE_TRY).collect()
            seconds.append(speech.duration)
            heard.append((await recogniser.recognize(speech, conn_options=ONE_TRY)).alternatives[0].text)
    print(json.dumps({"seconds": seconds, "heard": heard, "errors": errors}))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
