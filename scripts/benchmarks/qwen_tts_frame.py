"""Times a frame of the qwen-tts package's talker, on a random checkpoint of the size of Qwen3-TTS 0.6B.

The package saves the checkpoint (1.8 GB) into the folder unless one is there, and TalkerBenchmark takes the same folder.
It needs qwen-tts, einops and the transformers that qwen-tts pins. The package's audio libraries may be missing.
"""

import argparse
import importlib
import importlib.util
import statistics
import sys
import time
from importlib.machinery import ModuleSpec
from itertools import pairwise
from pathlib import Path
from typing import Any
from unittest.mock import MagicMock

import torch

# The package imports them for its codecs and for cloning voices, and the talker calls none of them.
AUDIO_MODULES = {
    "librosa": ["filters"],
    "onnxruntime": [],
    "soundfile": [],
    "sox": [],
    "torchaudio": ["compliance", "compliance.kaldi"],
}
TEXT = "The quick brown fox jumps over the lazy dog. " * 8
UNTIMED_FRAMES = 5


def import_checkpoints() -> Any:
    # transformers looks for optional libraries as it loads, and must not find the stand-ins.
    importlib.import_module("transformers")
    for name, parts in AUDIO_MODULES.items():
        if importlib.util.find_spec(name) is None:
            for module in [name, *(f"{name}.{part}" for part in parts)]:
                sys.modules[module] = MagicMock(__spec__=ModuleSpec(module, None))
    sys.path.append(str(Path(__file__).resolve().parents[1] / "references"))
    return importlib.import_module("qwen_tts_checkpoint")


def frame_ms(model: Any, ids: torch.Tensor, batch: int, frames: int) -> list[float]:
    """From one first code to the next, sampled as the package does by default."""
    times: list[float] = []

    def mark(*_: object) -> None:
        if ids.is_cuda:
            torch.cuda.synchronize()
        times.append(time.perf_counter())

    hook = model.talker.codec_head.register_forward_hook(mark)
    torch.manual_seed(0)
    model.generate(
        input_ids=[ids] * batch,
        speakers=[next(iter(model.get_supported_speakers()))] * batch,
        languages=["auto"] * batch,
        max_new_tokens=UNTIMED_FRAMES + frames + 1,
    )
    hook.remove()
    return [1000 * (after - before) for before, after in pairwise(times[UNTIMED_FRAMES:])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--frames", type=int, default=50)
    args = parser.parse_args()
    checkpoints = import_checkpoints()
    if not (args.folder / "model.safetensors").exists():
        with torch.device(args.device):
            checkpoints.save(args.folder, checkpoints.TRUE_SIZE, seed=0)
    model = checkpoints.load(args.folder, torch.bfloat16).to(args.device)
    ids = checkpoints.text_ids(args.folder, TEXT).to(args.device)
    hardware = torch.cuda.get_device_name(ids.device) if ids.is_cuda else args.device
    print(f"{hardware}, bfloat16, {model.talker.config._attn_implementation} attention")
    for batch in [1, 16]:
        times = frame_ms(model, ids, batch, args.frames)
        print(f"reference batch {batch:2}: median {statistics.median(times):.2f} ms a frame, over {len(times)} frames")


if __name__ == "__main__":
    main()
