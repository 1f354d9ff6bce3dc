"""Stores what the qwen-tts package makes of the two tiny checkpoints, in float32, for the talker's tests.

It needs an environment with qwen-tts, which pins a transformers of its own.
"""

import json
from pathlib import Path
from typing import Any

import torch
from qwen_tts_checkpoint import ROOT, TINY_FOLDER, WIDE_FOLDER, load, text_ids
from safetensors.torch import save_file

OUT = ROOT / "talker-service/src/test/resources/qwen-tts-reference"
FRAMES = 50
GREEDY = {"do_sample": False, "subtalker_dosample": False}

# The first of each checkpoint is followed for all its frames, and the others only through their prompts.
TURNS = {
    TINY_FOLDER: [
        ("ash", "en", "Hello there, it's 7.25 and the weather is fine... Isn't it?"),
        ("birch", "", "“Café” — naïve e\u0301!\nThey've said so."),
        ("cedar", "zh", "你好，世界。"),
        ("cedar", "de", "Guten Tag."),
    ],
    WIDE_FOLDER: [("cedar", "", "今天天气很好，我们一起去公园。Thank you for waiting!"), ("ash", "zh", "你好。")],
}
LANGUAGES = {"": "auto", "en": "english", "zh": "chinese", "de": "german"}


def run(model: Any, ids: torch.Tensor, speaker: str, language: str, frames: int) -> dict[str, torch.Tensor]:
    """A frame's logits are those of its first code, then of the stop, then of each later code."""
    talker = model.talker
    inputs: list[torch.Tensor] = []
    logits: list[torch.Tensor] = []
    drawn = [*range(talker.config.code_predictor_config.vocab_size), talker.config.codec_eos_token_id]
    hooks = [
        talker.model.register_forward_pre_hook(
            lambda _, __, given: inputs.append(given["inputs_embeds"][0]), with_kwargs=True
        ),
        talker.codec_head.register_forward_hook(lambda _, __, out: logits.append(out[0, -1, drawn])),
        *(
            head.register_forward_hook(lambda _, __, out: logits.append(out[0, -1]))
            for head in talker.code_predictor.lm_head
        ),
    ]
    # A frame's later codes are drawn in the step after its first.
    codes, _ = model.generate(
        input_ids=[ids], speakers=[speaker], languages=[LANGUAGES[language]], max_new_tokens=frames + 1, **GREEDY
    )
    for hook in hooks:
        hook.remove()
    assert len(codes[0]) == frames, "the talker stopped early; choose another text"
    return {"prompt": inputs[0], "logits": torch.cat(logits[:-1]).reshape(frames, -1), "codes": codes[0].float()}


def describe(folder: Path, tensors: dict[str, torch.Tensor]) -> list[dict[str, Any]]:
    model = load(folder, torch.float32)
    turns = []
    for index, (speaker, language, text) in enumerate(TURNS[folder]):
        ids = text_ids(folder, text)
        made = run(model, ids, speaker, language, FRAMES if index == 0 else 1)
        kept = made if index == 0 else {"prompt": made["prompt"]}
        tensors |= {f"{folder.name}.{index}.{name}": values.contiguous() for name, values in kept.items()}
        turns.append({"speaker": speaker, "language": language, "text": text, "tokens": ids[0, 3:-5].tolist()})
    return turns


def main() -> None:
    OUT.mkdir(exist_ok=True)
    tensors: dict[str, torch.Tensor] = {}
    turns = {folder.name: describe(folder, tensors) for folder in TURNS}
    (OUT / "turns.json").write_text(json.dumps(turns, ensure_ascii=False) + "\n")
    save_file(tensors, OUT / "model.safetensors")


if __name__ == "__main__":
    main()
