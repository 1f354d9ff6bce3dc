"""Each comparison times Antiphon and then a peer, never both at once."""

import asyncio
import functools
import http.client
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import live_turn
import numpy as np
import servers
from peer_models import CHECKOUT
from speech_speed import transcribe as transcribe_wav
from timing import SENTENCE, median_ms


@dataclass(frozen=True)
class Figure:
    name: str
    unit: str
    antiphon: float
    peer: float | None = None


def json_from(command: list[str], environment: dict[str, str] | None = None) -> Any:
    """The last line that the command prints."""
    done = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
    if done.returncode != 0:
        raise RuntimeError(f"{' '.join(command[:2])} failed: {done.stderr[-2000:]}")
    return json.loads(done.stdout.splitlines()[-1])


def peer(script: str, *arguments: str) -> Any:
    """A process of its own, so that none of its threads outlasts it."""
    return json_from([sys.executable, str(Path(__file__).with_name(script)), *arguments], servers.PEER_ENVIRONMENT)


def thinker(_clips: list[str]) -> list[Figure]:
    tools, class_path = Path(os.environ["JAVA_HOME"], "bin"), os.environ["ANTIPHON_CLASS_PATH"]
    tests, benchmark = CHECKOUT / "thinker-service/src/test/java", "dev.antiphon.thinker.generation.ThinkerBenchmark"
    with tempfile.TemporaryDirectory() as classes:
        source = f"{tests}/{benchmark.replace('.', '/')}.java"
        subprocess.run([tools / "javac", "-cp", class_path, "-sourcepath", tests, "-d", classes, source], check=True)
        java = [f"{tools}/java", f"@{CHECKOUT}/cli/jvm.options", *os.environ["ANTIPHON_JVM_OPTIONS"].split()]
        ours = json_from([*java, "-cp", f"{classes}:{class_path}", benchmark])["tokens_per_s"]
    return [Figure(case, "tokens/s", ours[case], rate) for case, rate in peer("time_llama.py").items()]


def transcribe(clips: list[str]) -> list[Figure]:
    with servers.antiphon() as server:
        requests = [functools.partial(transcribe_wav, server.url, Path(clip).read_bytes()) for clip in clips]
        ours = [median_ms(request, runs=5) for request in requests]
    return [Figure("short_clip", "ms", statistics.median(ours), statistics.median(peer("time_whisper.py", *clips)))]


def speak(_clips: list[str]) -> list[Figure]:
    with servers.antiphon() as server:
        gateway = http.client.HTTPConnection(server.url.removeprefix("http://"), timeout=live_turn.PATIENCE_S)
        body = json.dumps({"input": SENTENCE, "voice": "default", "response_format": "pcm"})
        replies: list[http.client.HTTPResponse] = []

        def await_first_audio() -> None:
            gateway.request("POST", "/v1/audio/speech", body, {"Content-Type": "application/json"})
            replies.append(gateway.getresponse())
            if replies[-1].status != 200 or not replies[-1].read(1):
                raise RuntimeError(f"Antiphon did not speak: {replies[-1].read().decode()}")

        def await_score() -> None:
            replies[-1].read()
            deadline = time.perf_counter() + live_turn.PATIENCE_S
            while live_turn.scores(server.url) < len(replies) and time.perf_counter() < deadline:
                time.sleep(0.1)

        ours = median_ms(await_first_audio, runs=15, between=await_score)
        gateway.close()
    return [Figure("first_audio_of_20_words", "ms", ours, peer("time_piper.py"))]


def turn(clips: list[str]) -> list[Figure]:
    with servers.antiphon() as server:
        ours = asyncio.run(live_turn.measure(server.url, [live_turn.read_clip(clip) for clip in clips], 3, None))
    if ours["questions_cached"]:
        raise RuntimeError("Antiphon had a question in its prefix cache, which the peer would not")
    with servers.llama() as llm:
        theirs = peer("time_pipecat.py", f"{llm.url}/v1", *clips)
    return [Figure(f"first_audio_p{p}", "ms", ours[f"p{p}_ms"], float(np.percentile(theirs, p))) for p in (50, 95)]


def ready(_clips: list[str]) -> list[Figure]:
    def seconds() -> float:
        with servers.antiphon() as server:
            return server.ready_s

    return [Figure("ready", "s", statistics.median(seconds() for _ in range(3)))]


# Each with its peer.
COMPARISONS: dict[str, tuple[Callable[[list[str]], list[Figure]], str]] = {
    "turn": (turn, "Pipecat"),
    "thinker": (thinker, "llama.cpp"),
    "transcribe": (transcribe, "faster-whisper"),
    "speak": (speak, "Piper"),
    "ready": (ready, ""),
}
