"""Writes what transformers computes for the thinker's parity tests: python scripts/references/llama.py"""

import json
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, LlamaConfig, LlamaForCausalLM

OUT = Path(__file__).parents[2] / "thinker-service/src/test/resources"
SMOLLM = "HuggingFaceTB/SmolLM2-135M-Instruct"
MESSAGES = [
    {"role": "user", "content": "Hello! What is {{ 6 * 7 }}? ☕"},
    {"role": "assistant", "content": "It is 42."},
    {"role": "user", "content": "Name three rivers in Europe, and say where each one flows."},
]
REPLY_TOKENS = 32

# Uses what Llama 3's template uses: slices, assignments, filters and trimmed blocks.
TEMPLATE = """{{- bos_token }}
{%- if messages[0]['role'] == 'system' %}
    {%- set system = messages[0]['content']|trim %}
    {%- set messages = messages[1:] %}
{%- else %}
    {%- set system = "" %}
{%- endif %}
{%- if not tools is defined %}
    {%- set tools = none %}
{%- endif %}
{{- "[system]\\n\\n" + system }}
{%- if tools is not none %}
    {{- "[tools]" }}
{%- endif %}
{% for message in messages %}
    {% if not (message.role == 'tool' or 'tool_calls' in message) %}
[{{ message['role'] }}] {{ message['content'] | trim + eos_token }}
    {% endif %}
{% endfor %}
{%- if add_generation_prompt %}
    {{- '[assistant]\\n\\n' }}
{%- endif %}"""


def logits(model: Any, tokens: list[int], step: int) -> dict[str, Any]:
    """Every step-th logit, and the likeliest token, after a few of the positions."""
    rows = model(torch.tensor([tokens])).logits[0]
    positions = [0, 31, 32, len(tokens) - 2, len(tokens) - 1]
    return {
        "tokens": tokens,
        "step": step,
        "positions": positions,
        "likeliest": [int(rows[p].argmax()) for p in positions],
        "logits": [[round(float(x), 5) for x in rows[p][::step]] for p in positions],
    }


def smollm() -> dict[str, Any]:
    tokenizer: Any = AutoTokenizer.from_pretrained(SMOLLM)
    model: Any = AutoModelForCausalLM.from_pretrained(SMOLLM, dtype=torch.float32)
    prompt = tokenizer.apply_chat_template(MESSAGES, add_generation_prompt=True, tokenize=False)
    tokens = tokenizer.encode(prompt, add_special_tokens=False)
    written = model.generate(torch.tensor([tokens]), max_new_tokens=REPLY_TOKENS, do_sample=False)
    with_system = [{"role": "system", "content": " Be brief. "}, *MESSAGES]
    return {
        "messages": MESSAGES,
        "prompt": prompt,
        "reply_tokens": REPLY_TOKENS,
        "reply": tokenizer.decode(written[0][len(tokens) :], skip_special_tokens=True),
        "template": TEMPLATE,
        "templated": tokenizer.apply_chat_template(
            with_system, chat_template=TEMPLATE, add_generation_prompt=True, tokenize=False
        ),
        **logits(model, tokens, 199),
    }


def tiny(folder: Path) -> dict[str, Any]:
    """A random checkpoint with what SmolLM2 lacks: Llama 3's RoPE, biases, and a head of its own."""
    torch.manual_seed(0)
    rope = {
        "rope_type": "llama3",
        "rope_theta": 1000.0,
        "factor": 8.0,
        "low_freq_factor": 1.0,
        "high_freq_factor": 4.0,
        "original_max_position_embeddings": 64,
    }
    settings: dict[str, Any] = {
        "vocab_size": 50,
        "hidden_size": 24,
        "intermediate_size": 40,
        "num_hidden_layers": 2,
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
        "head_dim": 12,
        "max_position_embeddings": 256,
        "attention_bias": True,
        "mlp_bias": True,
        "rope_parameters": rope,
    }
    model: Any = LlamaForCausalLM(LlamaConfig(**settings))
    for parameter in model.parameters():
        parameter.add_(torch.randn_like(parameter) * 0.2)
    model.to(torch.bfloat16).save_pretrained(folder)
    saved = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    return logits(saved, torch.randint(50, (70,)).tolist(), 1)


if __name__ == "__main__":
    OUT.mkdir(parents=True, exist_ok=True)
    with torch.no_grad():
        (OUT / "smollm2.json").write_text(json.dumps(smollm()) + "\n")
        (OUT / "tiny-llama.json").write_text(json.dumps(tiny(OUT / "tiny-llama")) + "\n")
