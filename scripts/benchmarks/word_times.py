"""Compares a running server's word times with those of faster-whisper, clip by clip.

Only words that both heard are compared. It needs openai and faster-whisper, and the server's model converted by
`ct2-transformers-converter`.
"""

import argparse
import difflib
import json
import re
import statistics
from pathlib import Path

from faster_whisper import WhisperModel
from openai import OpenAI


def bare(word: str) -> str:
    return re.sub(r"\W", "", word.lower())


def summary(differences: list[float]) -> dict[str, float]:
    return {
        "median_ms": round(1000 * statistics.median(differences)),
        "within_100_ms": round(statistics.mean(difference <= 0.1001 for difference in differences), 3),
        "within_200_ms": round(statistics.mean(difference <= 0.2001 for difference in differences), 3),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="the converted model's folder")
    parser.add_argument("clips", type=Path, nargs="+", help="English speech")
    parser.add_argument("--url", default="http://127.0.0.1:8080")
    options = parser.parse_args()
    client = OpenAI(base_url=f"{options.url}/v1", api_key="unused")
    peer = WhisperModel(str(options.model), device="cpu", compute_type="int8", local_files_only=True)

    starts: list[float] = []
    ends: list[float] = []
    for clip in options.clips:
        reply = client.audio.transcriptions.create(
            model="whisper-1",
            file=clip,
            language="en",
            response_format="verbose_json",
            timestamp_granularities=["word"],
        )
        ours = reply.words or []
        segments, _ = peer.transcribe(str(clip), language="en", beam_size=1, temperature=0, word_timestamps=True)
        theirs = [word for segment in segments for word in segment.words]
        matcher = difflib.SequenceMatcher(None, [bare(w.word) for w in ours], [bare(w.word) for w in theirs])
        for a, b, count in matcher.get_matching_blocks():
            for own, other in zip(ours[a : a + count], theirs[b : b + count], strict=True):
                starts.append(abs(own.start - float(other.start)))
                ends.append(abs(own.end - float(other.end)))
    print(json.dumps({"words": len(starts), "starts": summary(starts), "ends": summary(ends)}))


if __name__ == "__main__":
    main()
