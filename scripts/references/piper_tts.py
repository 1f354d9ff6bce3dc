"""What piper-tts makes of sentences, for the tests to compare with. It reads one sentence a line on standard input.

piper_tts.py phonemes VOICE.onnx   prints each sentence's phonemes
piper_tts.py speech VOICE.onnx     prints each sentence's ids, a tab, and its samples with both noises at zero
"""

import argparse
import json
import sys
from pathlib import Path

from piper import PiperVoice, SynthesisConfig
from piper.phonemize_espeak import EspeakPhonemizer


def print_phonemes(graph: Path, sentences: list[str]) -> None:
    config = json.loads(Path(f"{graph}.json").read_text(encoding="utf-8"))
    phonemizer = EspeakPhonemizer()
    for sentence in sentences:
        parts = phonemizer.phonemize(config["espeak"]["voice"], sentence)
        print(" ".join("".join(part) for part in parts))


def print_speech(graph: Path, sentences: list[str]) -> None:
    voice = PiperVoice.load(graph)
    noiseless = SynthesisConfig(noise_scale=0.0, noise_w_scale=0.0)
    for sentence in sentences:
        (phonemes,) = voice.phonemize(sentence)
        ids = voice.phonemes_to_ids(phonemes)
        samples = voice.phoneme_ids_to_audio(ids, noiseless)
        print(" ".join(map(str, ids)), " ".join(map(str, samples)), sep="\t")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["phonemes", "speech"])
    parser.add_argument("graph", type=Path)
    arguments = parser.parse_args()
    sentences = sys.stdin.read().splitlines()
    if arguments.what == "phonemes":
        print_phonemes(arguments.graph, sentences)
    else:
        print_speech(arguments.graph, sentences)


if __name__ == "__main__":
    main()
