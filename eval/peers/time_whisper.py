"""Prints faster-whisper's milliseconds for each clip, from samples in memory to text: time_whisper.py CLIP..."""

import functools
import json
import sys

import faster_whisper
import numpy as np
from peer_models import THREADS, WHISPER
from timing import median_ms

# As Antiphon hears live speech, and the quickest that faster-whisper offers.
GREEDY = {"language": "en", "beam_size": 1, "temperature": 0, "without_timestamps": True}


def open_whisper() -> faster_whisper.WhisperModel:
    return faster_whisper.WhisperModel(str(WHISPER), "cpu", compute_type="int8", cpu_threads=THREADS)


def text_of(model: faster_whisper.WhisperModel, samples: np.ndarray) -> str:
    return " ".join(segment.text for segment in model.transcribe(samples, **GREEDY)[0])


if __name__ == "__main__":
    hear = functools.partial(text_of, open_whisper())
    clips = [faster_whisper.decode_audio(name) for name in sys.argv[1:]]
    print(json.dumps([median_ms(functools.partial(hear, samples), runs=5) for samples in clips]))
