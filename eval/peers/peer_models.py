"""Antiphon's default models, in the peers' formats. Run it to make them: peer_models.py CONVERTER

CONVERTER is CTranslate2's ct2-transformers-converter. The sources are the files that `./antiphon pull` fetched.
"""

import math
import os
import shutil
import subprocess
import sys
from pathlib import Path

from huggingface_hub import scan_cache_dir

CHECKOUT = Path(__file__).resolve().parents[2]
FOLDER = Path(os.environ["ANTIPHON_PEERS"]) / "models"
GGUF = FOLDER / "SmolLM2-360M-Instruct-Q8_0.gguf"
WHISPER = FOLDER / "whisper-base"
VOICE = FOLDER / "en_US-ljspeech-medium.onnx"


def usable_cores() -> int:
    """As the JVM counts them: a container's CPU quota holds too."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    limit = Path("/sys/fs/cgroup/cpu.max")
    quota, period = limit.read_text().split() if limit.exists() else ("max", "")
    return cores if quota == "max" else min(cores, math.ceil(int(quota) / int(period)))


THREADS = usable_cores()


def pulled(model: str, name: str) -> Path:
    """The folder of the model's newest revision in the store that has a file of that name."""
    revisions = [revision for repo in scan_cache_dir().repos if repo.repo_id == model for revision in repo.revisions]
    for revision in sorted(revisions, key=lambda revision: -revision.last_modified):
        for file in revision.snapshot_path.rglob(name):
            return Path(file.parent)
    sys.exit(f"the store has no {name} of {model}; run ./antiphon pull with the default models")


def convert(converter: str) -> None:
    FOLDER.mkdir(exist_ok=True)
    voices = pulled("rhasspy/piper-voices", VOICE.name)
    for name in (VOICE.name, f"{VOICE.name}.json"):
        shutil.copyfile(voices / name, FOLDER / name)
    thinker = pulled("HuggingFaceTB/SmolLM2-360M-Instruct", "model.safetensors")
    subprocess.run([sys.executable, CHECKOUT / "scripts/references/write_gguf.py", thinker, GGUF], check=True)
    whisper = pulled("openai/whisper-base", "model.safetensors")
    options = ["--quantization", "int8", "--copy_files", "tokenizer.json", "--force"]
    subprocess.run([converter, "--model", whisper, "--output_dir", WHISPER, *options], check=True)


if __name__ == "__main__":
    convert(sys.argv[1])
