"""Prints Piper's milliseconds to the first audio of a sentence of 20 words."""

import json

import onnxruntime
import piper
from peer_models import THREADS, VOICE
from timing import SENTENCE, median_ms


def open_voice() -> piper.PiperVoice:
    """Left alone, ONNX Runtime counts physical cores, which may be fewer threads than Antiphon has."""
    voice = piper.PiperVoice.load(VOICE)
    threads = onnxruntime.SessionOptions()
    threads.intra_op_num_threads = THREADS
    voice.session = onnxruntime.InferenceSession(VOICE, threads, ["CPUExecutionProvider"])
    return voice


if __name__ == "__main__":
    loaded = open_voice()
    print(json.dumps(median_ms(lambda: next(iter(loaded.synthesize(SENTENCE))), runs=15)))
