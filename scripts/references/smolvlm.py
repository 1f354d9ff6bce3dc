"""Writes what transformers makes of pictures, and a small random Idefics3: python scripts/references/smolvlm.py

Pictures are drawn by a rule that the tests repeat, so none is stored.
"""

import json
import shutil
import string
import zlib
from datetime import timedelta
from typing import Any

import numpy as np
import torch
import transformers
from llama import OUT
from num2words import num2words
from transformers.models.smolvlm import video_processing_smolvlm as video

hf: Any = transformers
SMOLVLM = "HuggingFaceTB/SmolVLM-256M-Instruct"
SIZES = [
    *[(1, 1), (2, 3), (17, 5), (333, 777), (511, 513), (512, 512), (640, 480), (1280, 720), (1023, 256), (1025, 257)],
    *[(2048, 512), (2048, 513), (2049, 1025), (4001, 3001), (5000, 1), (1, 5000), (3000, 40), (41, 2999), (999, 500)],
]
RESIZED = [(17, 5, False), (333, 777, False), (640, 480, True), (2500, 90, False)]
TOP = 5


def pattern(width: int, height: int) -> Any:
    """Ramps that wrap around, whose sharp edges make Lanczos overshoot."""
    y, x = np.mgrid[:height, :width]
    return np.stack([3 * x + y, x * y // 7, 255 * ((x // 9 + y // 5) % 2)]).astype(np.uint8)


def picture(width: int, height: int) -> dict[str, Any]:
    return {"width": width, "height": height}


def user(*content: Any) -> dict[str, Any]:
    return {"role": "user", "content": list(content)}


def parts(item: Any) -> list[dict[str, Any]]:
    """A text, a picture, or a video in the words of SmolVLM2's processor."""
    if isinstance(item, str):
        return [{"type": "text", "text": item}]
    if "times_ms" not in item:
        return [{"type": "image", **item}]
    seconds = [ms // 1000 for ms in item["times_ms"]]
    duration = timedelta(seconds=seconds[-1])
    result = parts(video.DEFAULT_VIDEO_INTRO.format(frame_count=num2words(len(seconds)), video_duration=duration))
    for second in seconds:
        result += parts(video.FRAME_TIMESTAMP_MESSAGE.format(timestamp=f"{second // 60:02d}:{second % 60:02d}"))
        result += parts(picture(item["width"], item["height"]))
    return result + parts(video.DEFAULT_MEDIA_OUTTRO)


def process(processor: Any, messages: list[dict[str, Any]], low_detail: bool) -> Any:
    chat = [{**m, "content": [part for item in m["content"] for part in parts(item)]} for m in messages]
    images = [pattern(p["width"], p["height"]) for m in chat for p in m["content"] if p["type"] == "image"]
    return processor(
        text=processor.apply_chat_template(chat, add_generation_prompt=True),
        images=[images] if images else None,
        do_image_splitting=not low_detail,
        input_data_format="channels_first",
        return_tensors="pt",
    )


def prompt(processor: Any, messages: list[dict[str, Any]], low_detail: bool = False) -> dict[str, Any]:
    tokens = process(processor, messages, low_detail)["input_ids"][0].tolist()
    crc = zlib.crc32(" ".join(map(str, tokens)).encode())
    return {"messages": messages, "low_detail": low_detail, "tokens": len(tokens), "crc": crc}


def tiles(processor: Any, width: int, height: int, low_detail: bool) -> dict[str, Any]:
    values = process(processor, [user(picture(width, height))], low_detail)["pixel_values"][0]
    pixels = (values * 127.5 + 127.5).round().to(torch.uint8).permute(0, 2, 3, 1)
    crcs = [zlib.crc32(tile.contiguous().numpy().tobytes()) for tile in pixels]
    return {**picture(width, height), "low_detail": low_detail, "crcs": crcs}


def reply(processor: Any, model: Any, messages: list[dict[str, Any]], low_detail: bool, count: int) -> dict[str, Any]:
    """The likeliest tokens' logprobs along the greedy reply, and some of the logits before it."""
    inputs = process(processor, messages, low_detail)
    out = model.generate(**inputs, max_new_tokens=count, output_logits=True, return_dict_in_generate=True)
    step = 1 + out.logits[0].shape[1] // 200
    return {
        **prompt(processor, messages, low_detail),
        "logprobs": [[round(float(x), 5) for x in row[0].log_softmax(0).topk(TOP).values] for row in out.logits],
        "step": step,
        "logits": [round(float(x), 5) for x in out.logits[0][0][::step]],
    }


def published(processor: Any) -> dict[str, Any]:
    conversation = [
        {"role": "system", "content": ["Be brief."]},
        user("Compare ", picture(300, 100), " with ☕🙂\n", picture(64, 200), picture(9, 9), "\n\nWhich is wider?"),
        {"role": "assistant", "content": ["The first."]},
        user("And this?", picture(100, 30)),
    ]
    videos = [[0], [0, 1500, 61_000, 3_725_000], *[list(range(0, 500 * n, 500)) for n in (13, 20, 42, 101)]]
    model = hf.AutoModelForImageTextToText.from_pretrained(SMOLVLM, dtype=torch.float32)
    return {
        "prompts": [
            *[prompt(processor, [user(picture(*size), "What is this?")]) for size in SIZES],
            prompt(processor, [user("Hello")]),
            prompt(processor, [user(picture(640, 480))], True),
            prompt(processor, conversation),
            prompt(processor, conversation, True),
            *[prompt(processor, [user({**picture(900, 2), "times_ms": times}, "Why?")], True) for times in videos],
        ],
        "tiles": [tiles(processor, *case) for case in RESIZED],
        "reply": reply(processor, model, [user(picture(320, 240), "Describe this picture.")], True, 1),
    }


def tiny(template: str) -> dict[str, Any]:
    """Tiles of 26 pixels leave a margin beside 6 patches of 4, as SmolVLM's larger models do."""
    folder = OUT / "tiny-idefics3"
    shutil.rmtree(folder, ignore_errors=True)
    characters = string.ascii_letters + string.digits + string.punctuation + "ĠĊ"
    tokenizer = hf.GPT2Tokenizer(vocab={c: i for i, c in enumerate([*characters, "<|endoftext|>"])}, merges=[])
    tokenizer.add_special_tokens({"eos_token": "<end_of_utterance>", "extra_special_tokens": ["<|im_start|>"]})
    images = hf.Idefics3ImageProcessor(size={"longest_edge": 78}, max_image_size={"longest_edge": 26})
    processor = hf.Idefics3Processor(images, tokenizer, image_seq_len=9, chat_template=template)
    processor.save_pretrained(folder)

    torch.manual_seed(0)
    layers = {"num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 40}
    config = hf.Idefics3Config(
        vision_config={**layers, "hidden_size": 24, "image_size": 26, "patch_size": 4},
        text_config={**layers, "hidden_size": 32, "vocab_size": len(tokenizer), "max_position_embeddings": 512},
        image_token_id=processor.image_token_id,
        pad_token_id=0,
        scale_factor=2,
    )
    model = hf.Idefics3ForConditionalGeneration(config)
    # Biases start at 0 and norms at 1, where a mistake in using them would not show.
    for parameter in model.parameters():
        parameter.add_(torch.randn_like(parameter) * 0.2)
    model.generation_config.eos_token_id = tokenizer.eos_token_id
    model.to(torch.bfloat16).save_pretrained(folder)

    saved = hf.AutoModelForImageTextToText.from_pretrained(folder, dtype=torch.float32)
    messages = [user("Is ", picture(50, 31), " like ", picture(7, 40), "?")]
    return reply(hf.AutoProcessor.from_pretrained(folder), saved, messages, False, 12)


if __name__ == "__main__":
    with torch.no_grad():
        smolvlm = hf.AutoProcessor.from_pretrained(SMOLVLM)
        (OUT / "tiny-idefics3.json").write_text(json.dumps(tiny(smolvlm.chat_template)) + "\n")
        (OUT / "smolvlm.json").write_text(json.dumps(published(smolvlm)) + "\n")
