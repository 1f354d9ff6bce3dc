"""Measures what a long recording costs a running `serve`, and whether it loses words.

Each recording is the folder's clips, shuffled anew for every round and joined, cut at the last clip that fits, and sent
as `verbose_json` with word times. The cost is the wall time, and the server's CPU time and peak resident memory from
/proc, so run it on the server's own Linux machine. The error rate stands beside that of the same clips sent one by
one. Case and punctuation are ignored, but numbers are not normalised. It needs openai and FFmpeg.
"""

import argparse
import csv
import json
import os
import random
import subprocess
import tempfile
import time
import wave
from dataclasses import dataclass
from pathlib import Path

from openai import OpenAI
from word_errors import errors, words_of

RATE = 16_000


@dataclass(frozen=True)
class Clip:
    path: Path
    text: str
    pcm: bytes


def read_clips(folder: Path) -> list[Clip]:
    with (folder / "transcripts.tsv").open(encoding="utf-8", newline="") as table:
        rows = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))
    return [Clip(folder / row["file"], row["text"], decode(folder / row["file"])) for row in rows]


def decode(path: Path) -> bytes:
    command = ["ffmpeg", "-v", "error", "-i", str(path), "-ac", "1", "-ar", str(RATE), "-f", "s16le", "-"]
    return subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=True).stdout


def write_recording(clips: list[Clip], minutes: float, path: Path) -> list[Clip]:
    """Returns the clips that it holds. Silence fills what is left."""
    room = 2 * round(minutes * 60 * RATE)
    shuffler = random.Random(1)
    held: list[Clip] = []
    with wave.open(str(path), "wb") as wav:
        wav.setparams((1, 2, RATE, 0, "NONE", ""))
        while True:
            for clip in shuffler.sample(clips, len(clips)):
                if len(clip.pcm) > room:
                    wav.writeframes(bytes(room))
                    return held
                wav.writeframes(clip.pcm)
                room -= len(clip.pcm)
                held.append(clip)


def cpu_seconds(process: Path) -> float:
    fields = (process / "stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def peak_megabytes(process: Path) -> int:
    return int((process / "status").read_text().partition("VmHWM:")[2].split()[0]) // 1024


def measure(client: OpenAI, process: Path, recording: Path) -> tuple[str, dict[str, float]]:
    (process / "clear_refs").write_text("5")  # Starts the peak again from the present.
    cpu, began = cpu_seconds(process), time.perf_counter()
    with recording.open("rb") as file:
        reply = client.audio.transcriptions.create(
            model="whisper-1", file=file, response_format="verbose_json", timestamp_granularities=["word"]
        )
    return reply.text, {
        "wall_s": round(time.perf_counter() - began, 1),
        "cpu_s": round(cpu_seconds(process) - cpu, 1),
        "peak_mb": peak_megabytes(process),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path, help="a folder of clips, with transcripts.tsv (columns file and text)")
    parser.add_argument("--pid", required=True, help="the server's process id")
    parser.add_argument("--url", default="http://127.0.0.1:8080")
    parser.add_argument("--minutes", type=float, nargs="+", default=[1, 10], help="add 60 for an hour")
    options = parser.parse_args()
    client = OpenAI(base_url=f"{options.url}/v1", api_key="unused", timeout=None, max_retries=0)
    process = Path("/proc", options.pid)
    clips = read_clips(options.speech)

    alone = {clip: errors(words_of(clip.text), words_of(measure(client, process, clip.path)[0])) for clip in clips}
    with tempfile.TemporaryDirectory() as folder:
        recording = Path(folder, "recording.wav")
        write_recording(clips, 1, recording)
        measure(client, process, recording)  # The first long one also pays for a workspace and the JIT compiler.
        for minutes in options.minutes:
            held = write_recording(clips, minutes, recording)
            text, cost = measure(client, process, recording)
            reference = [word for clip in held for word in words_of(clip.text)]
            wrong, deleted = errors(reference, words_of(text))
            accuracy = {
                "words": len(reference),
                "wer": round(wrong / len(reference), 4),
                "deletions": deleted,
                "wer_one_by_one": round(sum(alone[clip][0] for clip in held) / len(reference), 4),
                "deletions_one_by_one": sum(alone[clip][1] for clip in held),
            }
            print(json.dumps({"minutes": minutes, **cost, **accuracy}), flush=True)


if __name__ == "__main__":
    main()
