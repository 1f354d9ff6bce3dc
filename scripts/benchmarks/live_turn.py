"""Measures the time from the end of a caller's speech to the first audio of the reply, over the Realtime socket.

Each clip is sent at real-time pace in 20 ms chunks, after a second of silence. Its speech ends with the last chunk
whose RMS is within 35 dB of the loudest, and 500 ms of silence ends the turn. If a pause splits a clip, the reply to
its last part is timed. Each turn is a new conversation unless --turns is given. Two warm-up turns are discarded.
Run it on the server's own machine, with nothing else busy. It needs numpy and websockets.
"""

import argparse
import asyncio
import base64
import itertools
import json
import secrets
import sys
import time
import urllib.request
import wave
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

INSTRUCTIONS = "You are a helpful voice assistant. Answer in one or two short sentences."
RATE = 24_000
CHUNK_S = 0.02
SILENCE = bytes(2 * round(RATE * CHUNK_S))
LEAD_IN_CHUNKS = 50
PATIENCE_S = 120

Json = dict[str, Any]


@dataclass(frozen=True)
class Clip:
    name: str
    chunks: list[bytes]
    speech_end_s: float


def read_clip(name: str, rate: int = RATE) -> Clip:
    """With the silence that leads in."""
    try:
        with wave.open(name) as wav:
            if wav.getsampwidth() != 2 or wav.getnframes() == 0:
                raise wave.Error("it holds no 16-bit samples")
            mono = np.frombuffer(wav.readframes(wav.getnframes()), "<i2").reshape(-1, wav.getnchannels()).mean(axis=1)
            length = round(len(mono) * rate / wav.getframerate())
    except OSError as error:
        raise argparse.ArgumentTypeError(f"cannot read {name} as WAV: {error}") from error
    except (EOFError, ValueError, wave.Error) as error:
        cause = error if isinstance(error, wave.Error) else "it is cut short"
        advice = "ffmpeg -i FILE -ac 1 -ar 24000 clip.wav makes one that will do"
        raise argparse.ArgumentTypeError(f"cannot read {name} as 16-bit WAV ({cause}); {advice}") from error
    resampled = np.fft.irfft(np.fft.rfft(mono), length) * length / len(mono)
    chunk = round(rate * CHUNK_S)
    rows = np.pad(resampled, (LEAD_IN_CHUNKS * chunk, -length % chunk)).reshape(-1, chunk)
    power = (rows**2).mean(axis=1)
    last_loud = int(np.flatnonzero(power >= power.max() / 10**3.5)[-1])
    chunks = [row.tobytes() for row in rows.round().clip(-32768, 32767).astype("<i2")]
    return Clip(Path(name).name, chunks, (last_loud + 1) * CHUNK_S)


@asynccontextmanager
async def conversation(url: str) -> AsyncIterator[ClientConnection]:
    session = {
        "type": "realtime",
        # The prefix cache would hold the question from an earlier run of its clip, but for this number.
        "instructions": f"Call {secrets.randbelow(10**8):08}. {INSTRUCTIONS}",
        "max_output_tokens": 96,
        "audio": {
            "input": {
                "transcription": {"model": "whisper-1", "language": "en"},
                "turn_detection": {"type": "server_vad", "silence_duration_ms": 500},
            }
        },
    }
    async with connect(f"{url.replace('http', 'ws', 1)}/v1/realtime", compression=None, proxy=None) as socket:
        await socket.send(json.dumps({"type": "session.update", "session": session}))
        yield socket


async def speak(socket: ClientConnection, clip: Clip, began: float) -> None:
    """Goes on with silence. As from a microphone, a chunk leaves once its last sample has been spoken."""
    for count, chunk in enumerate(itertools.chain(clip.chunks, itertools.repeat(SILENCE)), start=1):
        await asyncio.sleep(began + count * CHUNK_S - time.perf_counter())
        await socket.send(json.dumps({"type": "input_audio_buffer.append", "audio": base64.b64encode(chunk).decode()}))


async def listen(socket: ClientConnection, speech_end: float) -> tuple[Json, float]:
    """Returns the turn's figures, and when a player would finish the reply."""
    transcripts: list[str] = []
    segments = 0
    first_audio = played_until = 0.0
    response: Json = {}
    while not response or len(transcripts) < segments:
        event = json.loads(await socket.recv())
        now = time.perf_counter()
        match event["type"]:
            case "error" | "conversation.item.input_audio_transcription.failed":
                raise RuntimeError(event["error"]["message"])
            case "input_audio_buffer.speech_started":
                segments += 1
            case "conversation.item.input_audio_transcription.completed":
                transcripts.append(event["transcript"].strip())
            case "response.created":
                first_audio = played_until = 0.0
            case "response.output_audio.delta":
                first_audio = first_audio or now
                played_until = max(played_until, now) + len(base64.b64decode(event["delta"])) / 2 / RATE
            case "response.done" if event["response"]["status"] == "failed":
                raise RuntimeError(event["response"]["status_details"]["error"]["message"])
            case "response.done" if event["response"]["status"] != "cancelled" and first_audio > speech_end:
                response = event["response"]
    return {
        "ms": round(1000 * (first_audio - speech_end)),
        "speech_segments": segments,
        "transcript": " ".join(transcripts),
        "reply": response["output"][0]["content"][0]["transcript"],
        "input_tokens": response["usage"]["input_tokens"],
        "cached_tokens": response["usage"]["input_token_details"]["cached_tokens"],
        "early_start": response["antiphon"]["early_start"],
        "timings": response["antiphon"]["timings"],
    }, played_until


def scores(url: str) -> int:
    with urllib.request.urlopen(f"{url}/v1/status", timeout=PATIENCE_S) as response:
        replicas = json.load(response)["stages"]["asr-scorer"]["replicas"]
    fates = ("scored", "expired", "unscored", "unpublished")
    return sum(replica["counters"][f"turns_{fate}"] for replica in replicas for fate in fates)


def cpu_ticks() -> np.ndarray:
    """Those that this machine used, and those that a hypervisor withheld from it. Zeros except on Linux."""
    stat = Path("/proc/stat")
    ticks = np.array(stat.read_text().split()[1:9], dtype=int) if stat.exists() else np.zeros(8, dtype=int)
    return np.array([ticks[[0, 1, 2, 5, 6]].sum(), ticks[7]])


def steal_percent(since: np.ndarray) -> float:
    used, withheld = (cpu_ticks() - since).tolist()
    return round(float(100 * withheld / max(1, used + withheld)), 1)


async def turn(url: str, socket: ClientConnection, clip: Clip, play_out: bool) -> Json:
    """Returns once the server has scored the reply, so that the next turn finds it idle."""
    scores_before = await asyncio.to_thread(scores, url)
    ticks, began = cpu_ticks(), time.perf_counter()
    speaking = asyncio.create_task(speak(socket, clip, began))
    try:
        async with asyncio.timeout(len(clip.chunks) * CHUNK_S + PATIENCE_S):
            figures, played_until = await listen(socket, began + clip.speech_end_s)
            result = {"file": clip.name, **figures, "cpu_steal_percent": steal_percent(ticks)}
            while await asyncio.to_thread(scores, url) == scores_before:
                await asyncio.sleep(0.2)
            await asyncio.sleep(played_until - time.perf_counter() if play_out else 0)
            return result
    except TimeoutError:
        raise RuntimeError(f"no spoken reply to {clip.name}, or no score for it, in {PATIENCE_S} s") from None
    finally:
        speaking.cancel()


async def converse(url: str, clips: list[Clip]) -> list[Json]:
    async with conversation(url) as socket:
        return [await turn(url, socket, clip, play_out=len(clips) > 1) for clip in clips]


async def measure(url: str, clips: list[Clip], runs: int, turns: int | None) -> Json:
    for _ in range(2):
        await converse(url, clips[:1])
    ticks = cpu_ticks()
    if turns:
        results = await converse(url, list(itertools.islice(itertools.cycle(clips), turns)))
    else:
        results = [(await converse(url, [clip]))[0] for clip in clips * runs]
    p50, p95 = np.percentile([result["ms"] for result in results], [50, 95])
    return {
        "cpu_steal_percent": steal_percent(ticks),
        "p50_ms": round(p50),
        "p95_ms": round(p95),
        # Should be 0. A prompt that was computed from its question on has at least a new token for each word.
        "questions_cached": sum(r["input_tokens"] - r["cached_tokens"] < len(r["transcript"].split()) for r in results),
        "runs": results,
    }


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url", metavar="URL", help="the gateway, such as http://127.0.0.1:8080")
    parser.add_argument("clips", metavar="FILE", type=read_clip, nargs="+", help="a spoken question, as 16-bit WAV")
    count = parser.add_mutually_exclusive_group()
    count.add_argument("--runs", type=positive, default=3, help="how often each clip is asked (default: 3)")
    count.add_argument("--turns", type=positive, help="hold one conversation of so many turns, playing each reply out")
    options = parser.parse_args()
    try:
        report = asyncio.run(measure(options.url.rstrip("/"), options.clips, options.runs, options.turns))
    except (OSError, RuntimeError, WebSocketException) as error:
        sys.exit(f"live_turn.py: {options.url}: {error}")
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
