"""Stores what transformers makes of the test speech, for the recogniser's parity tests.

Usage: python scripts/references/whisper.py DATA_FOLDER
"""

import hashlib
import json
import math
import sys
import wave
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

MODEL = "openai/whisper-base"
RATE = 16_000
OUT = Path(__file__).parents[2] / "asr-scorer-service/src/test/resources/whisper-base.json"


def resample(samples: NDArray[np.float32], rate: int) -> NDArray[np.float32]:
    """The filter of lib/audio, so that both sides hear the same samples."""
    if rate == RATE:
        return samples
    band = RATE / rate
    reach = 2 * math.ceil(16 / band)
    times = np.arange(math.ceil(len(samples) * band)) * rate
    inputs = (times // RATE)[:, None] + np.arange(1 - reach, reach + 1)
    distance = inputs - (times / RATE)[:, None]
    taps = np.sinc(0.925 * band * distance) * np.i0(8 * np.sqrt(1 - (distance / reach) ** 2))
    heard = np.pad(samples, reach + 1)[inputs + reach + 1]
    return np.asarray((heard * taps).sum(axis=1) / taps.sum(axis=1), dtype=np.float32)


def read(path: Path) -> NDArray[np.float32]:
    with wave.open(str(path)) as clip:
        pcm = np.frombuffer(clip.readframes(clip.getnframes()), dtype="<i2")
        return resample(np.asarray(pcm / 32768, dtype=np.float32), clip.getframerate())


def main() -> None:
    torch.set_num_threads(1)
    processor: Any = transformers.WhisperProcessor.from_pretrained(MODEL)
    model = transformers.WhisperForConditionalGeneration.from_pretrained(MODEL)
    clips = {}
    for path in sorted(Path(sys.argv[1], "speech").glob("*.wav")):
        mel = processor(read(path), sampling_rate=RATE, return_tensors="pt").input_features
        tokens = model.generate(mel, language="en", task="transcribe", do_sample=False)
        text = processor.decode(tokens[0], skip_special_tokens=True, clean_up_tokenization_spaces=False).strip()
        print(path.name, text, file=sys.stderr)
        clips[path.name] = {
            "transcript_sha256": hashlib.sha256(text.encode()).hexdigest(),
            # Band i of frame 7 i: a diagonal through the speech and on into the padding.
            "log_mel": [round(float(mel[0, band, 7 * band]), 5) for band in range(80)],
        }
    lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(clip)}" for name, clip in clips.items())
    OUT.write_text("{\n" + lines + "\n}\n")


if __name__ == "__main__":
    main()
