"""Measures how well speech is understood at each speed, by having the server transcribe what it said.

It prints the word error rate over all the sentences, without regard to case or punctuation, and how long the speech
is against that of the first speed. Each sentence has its own seed, so a run repeats.
"""

import argparse
import csv
import json
import urllib.request
from pathlib import Path

from word_errors import errors, words_of

PATIENCE_S = 120
BOUNDARY = "speech-speed-boundary"


def post(url: str, body: bytes, content_type: str) -> bytes:
    request = urllib.request.Request(url, body, {"Content-Type": content_type})
    with urllib.request.urlopen(request, timeout=PATIENCE_S) as response:
        return bytes(response.read())


def speak(url: str, text: str, voice: str, speed: float, seed: int) -> bytes:
    fields = {"input": text, "voice": voice, "speed": speed, "seed": seed, "response_format": "wav"}
    return post(f"{url}/v1/audio/speech", json.dumps(fields).encode(), "application/json")


def transcribe(url: str, wav: bytes) -> str:
    part = f"--{BOUNDARY}\r\nContent-Disposition: form-data; name="
    head = f'{part}"language"\r\n\r\nen\r\n{part}"file"; filename="speech.wav"\r\n\r\n'
    form = head.encode() + wav + f"\r\n--{BOUNDARY}--\r\n".encode()
    reply = post(f"{url}/v1/audio/transcriptions", form, f"multipart/form-data; boundary={BOUNDARY}")
    return str(json.loads(reply)["text"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentences", type=Path, help="a tab-separated file of English, with a column named text")
    parser.add_argument("--url", default="http://127.0.0.1:8080")
    parser.add_argument("--voice", default="default")
    parser.add_argument("--speeds", type=float, nargs="+", default=[1, 0.5, 1.5, 2, 3, 4])
    parser.add_argument("--count", type=int, default=20)
    options = parser.parse_args()
    with options.sentences.open(encoding="utf-8-sig", newline="") as table:
        rows = csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)
        sentences = [row["text"] for row in rows][: options.count]

    total = sum(len(words_of(sentence)) for sentence in sentences)
    if total == 0:
        parser.error(f"{options.sentences} has no sentences")
    lengths = []
    for speed in options.speeds:
        clips = [speak(options.url, text, options.voice, speed, seed) for seed, text in enumerate(sentences)]
        heard = [transcribe(options.url, clip) for clip in clips]
        wrong = sum(errors(words_of(text), words_of(other))[0] for text, other in zip(sentences, heard, strict=True))
        lengths.append(sum(map(len, clips)))
        print(
            f"speed {speed:g}: WER {wrong / total:.1%} ({wrong} of {total} words),",
            f"length {lengths[-1] / lengths[0]:.3f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
