"""Acts out one scene through the official openai client, and prints a report: turn_taking.py URL SCENE

The scenes are interruption, pause, noises, pcmu and pcma. The last two need FFmpeg.
"""

import asyncio
import base64
import json
import subprocess
import sys
from functools import partial

import numpy as np
from caller import BYTES_PER_MS, RATE, SCENARIO, Caller
from with_openai import Call, connect

PCM = ["-f", "s16le", "-ar", str(RATE)]


def silence(ms: int) -> bytes:
    return bytes(ms * BYTES_PER_MS)


def trimmed(pcm: bytes) -> bytes:
    samples = np.frombuffer(pcm, "<i2")
    loud = np.flatnonzero(np.abs(samples.astype(int)) > 1000)
    return samples[loud[0] : loud[-1]].tobytes()


def noise(ms: int, level: float, decay: float, smoothing: int) -> bytes:
    """It starts at an RMS of `level` and falls by `decay` nepers. A mean over `smoothing` samples dulls it."""
    white = np.random.default_rng(ms).standard_normal(ms * RATE // 1000)
    dull = np.convolve(white, np.ones(smoothing) / np.sqrt(smoothing), "same")
    samples = level * dull * np.exp(-np.linspace(0, decay, len(dull)))
    return bytes((np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes())


def convert(audio: bytes, source: list[str], target: list[str]) -> bytes:
    command = ["ffmpeg", "-v", "error", *source, "-i", "-", *target, "-"]
    return subprocess.run(command, input=audio, stdout=subprocess.PIPE, check=True, timeout=60).stdout


def audio_of(call: Call, item_id: str) -> bytes:
    deltas = call.all("response.output_audio.delta")
    return b"".join(base64.b64decode(event["delta"]) for event in deltas if event["item_id"] == item_id)


async def transcribe(caller: Caller, pcm: bytes) -> str:
    async with caller.http() as client:
        return (await client.audio.transcriptions.create(model="whisper-1", file=("a.pcm", pcm), language="en")).text


async def words_ended_within(caller: Caller, pcm: bytes, ms: int) -> list[str]:
    """All of the audio is heard: given only its start, the recogniser invents an end for the sentence."""
    async with caller.http() as client:
        heard = await client.audio.transcriptions.create(
            model="whisper-1",
            file=("a.pcm", pcm),
            language="en",
            response_format="verbose_json",
            timestamp_granularities=["word"],
        )
    return [word.word for word in heard.words or [] if word.end * 1000 <= ms]


async def ask(caller: Caller, audio: bytes, audio_format: str = "audio/pcm") -> Call:
    async with connect(caller, audio_format) as call:
        caller.say(audio)
        await caller.until(lambda: not caller.unspoken and caller.heard and caller.replies)
    return call


async def interruption(url: str) -> dict[str, object]:
    caller = Caller(url)
    first = await caller.record(SCENARIO["first_question"])
    second = await caller.record(SCENARIO["second_question"])
    async with connect(caller) as call:
        caller.say(first)
        await caller.until(lambda: caller.audio_ms >= 2000)
        caller.say(silence(1500) + second)
        await caller.until(lambda: len(caller.replies) >= 2)
        story = next(iter(caller.replies))
        kept = await call.words_of(story)
    played_ms = call.all("conversation.item.truncated")[0]["audio_end_ms"]
    after = call.events[call.events.index(call.all("input_audio_buffer.speech_started")[1]) :]
    return caller.report() | {
        "responses": [event["response"] for event in call.all("response.done")],
        "late_audio_deltas": sum(
            event["type"] == "response.output_audio.delta" and event["item_id"] == story for event in after
        ),
        "story_played": await words_ended_within(caller, audio_of(call, story), played_ms),
        "story_kept": kept,
    }


async def pause(url: str) -> dict[str, object]:
    caller = Caller(url)
    start, end = trimmed(await caller.record("What is the capital")), trimmed(await caller.record("of France?"))
    call = await ask(caller, silence(300) + start + silence(300) + end)
    return caller.report() | {"responses_created": len(call.all("response.created"))}


async def noises(url: str) -> dict[str, object]:
    """Two bursts shaped like coughs, and a hiss. The question after them shows that all of it was listened to."""
    caller = Caller(url)
    cough, hiss = noise(300, 0.3, 4, 12), noise(1000, 0.05, 0, 1)
    question = await caller.record(SCENARIO["second_question"])
    call = await ask(caller, silence(300) + cough + cough + silence(1000) + hiss + silence(1000) + question)
    return caller.report() | {"responses_created": len(call.all("response.created"))}


async def telephone(audio_format: str, ffmpeg_format: str, url: str) -> dict[str, object]:
    g711 = ["-f", ffmpeg_format, "-ar", "8000"]
    caller = Caller(url, bytes_per_ms=8, silence=convert(silence(20), PCM, g711)[:1])
    call = await ask(caller, convert(await caller.record(SCENARIO["second_question"]), PCM, g711), audio_format)
    reply = convert(audio_of(call, next(iter(caller.replies))), g711, PCM)
    return caller.report() | {"reply_played": await transcribe(caller, reply)}


async def main(url: str, scene: str) -> None:
    scenes = {
        "interruption": partial(interruption, url),
        "pause": partial(pause, url),
        "noises": partial(noises, url),
        "pcmu": partial(telephone, "audio/pcmu", "mulaw", url),
        "pcma": partial(telephone, "audio/pcma", "alaw", url),
    }
    print(json.dumps(await scenes[scene]()))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], sys.argv[2]))
