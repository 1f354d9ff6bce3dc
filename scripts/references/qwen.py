"""Writes small random Qwen checkpoints, and what transformers computes with them: python scripts/references/qwen.py

They hold no chat template. The tests add the published one, as this script does.
"""

import json
import shutil
import string
from typing import Any

import torch
from chat_templates import published
from llama import OUT, logits
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer, Qwen2Tokenizer

MESSAGES = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": "Name three rivers in Europe."},
]
SHORTEST_REPLY = 12
COMMON: dict[str, Any] = {
    "vocab_size": 104,
    "intermediate_size": 32,
    "num_hidden_layers": 2,
    "num_key_value_heads": 2,
    "max_position_embeddings": 256,
    "rope_parameters": {"rope_type": "default", "rope_theta": 1e6},
}
QWEN2 = {**COMMON, "hidden_size": 48, "num_attention_heads": 6, "tie_word_embeddings": True}
QWEN3 = {**COMMON, "hidden_size": 32, "num_attention_heads": 4, "head_dim": 20}


def ascii_tokenizer() -> Any:
    """A token for each ASCII character, so that a random reply is text. As in Qwen, the model has some to spare."""
    characters = string.ascii_letters + string.digits + string.punctuation + "ĠĊ"
    make: Any = Qwen2Tokenizer
    tokenizer = make(vocab={c: i for i, c in enumerate([*characters, "<|endoftext|>"])}, merges=[])
    tokenizer.add_special_tokens({"eos_token": "<|im_end|>", "extra_special_tokens": ["<|im_start|>"]})
    tokenizer.add_tokens(["<think>", "</think>"])
    return tokenizer


def tiny(model_type: str, settings: dict[str, Any], template: str, shard_size: str) -> dict[str, Any]:
    folder = OUT / f"tiny-{model_type}"
    shutil.rmtree(folder, ignore_errors=True)
    torch.manual_seed(0)
    models: Any = AutoModelForCausalLM
    model = models.from_config(AutoConfig.for_model(model_type, **settings))
    # Biases start at 0 and norms at 1, where a mistake in using them would not show.
    for parameter in model.parameters():
        parameter.add_(torch.randn_like(parameter) * 0.2)
    model.to(torch.bfloat16).save_pretrained(folder, max_shard_size=shard_size)
    ascii_tokenizer().save_pretrained(folder)

    saved = models.from_pretrained(folder, dtype=torch.float32)
    tokenizer: Any = AutoTokenizer.from_pretrained(folder)
    tokens = tokenizer.apply_chat_template(
        MESSAGES, chat_template=published(template), add_generation_prompt=True, enable_thinking=False
    )["input_ids"]

    def reply() -> list[int]:
        return list(saved.generate(torch.tensor([tokens]), max_new_tokens=100)[0][len(tokens) :].tolist())

    # A second end token, which only generation_config.json names, and which the reply comes to.
    endless = reply()
    end = next(token for at, token in enumerate(endless) if at >= SHORTEST_REPLY and token not in endless[:at])
    saved.generation_config.eos_token_id = [tokenizer.eos_token_id, end]
    saved.generation_config.save_pretrained(folder)
    return {
        "template": template,
        "messages": MESSAGES,
        "reply": tokenizer.decode(reply()[:-1], skip_special_tokens=True),
        **logits(saved, tokens, 1),
    }


if __name__ == "__main__":
    with torch.no_grad():
        (OUT / "tiny-qwen2.json").write_text(json.dumps(tiny("qwen2", QWEN2, "qwen2_5", "1MB")) + "\n")
        (OUT / "tiny-qwen3.json").write_text(json.dumps(tiny("qwen3", QWEN3, "qwen3", "24KB")) + "\n")
