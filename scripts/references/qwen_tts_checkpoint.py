"""Has the qwen-tts package save Qwen3-TTS talkers with seeded random weights, in the published layout.

Run as a script, it rewrites the two tiny ones that the tests use. They differ as the published sizes do: in the wide
one the talker is wider than its predictor, as in 1.7B. The codec in speech_tokenizer/ is qwen_codec.py's to write.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from qwen_tts import Qwen3TTSModel
from qwen_tts.core.models import Qwen3TTSConfig, Qwen3TTSForConditionalGeneration
from tokenizers import ByteLevelBPETokenizer
from transformers import Qwen2Tokenizer, Qwen2TokenizerFast

ROOT = Path(__file__).resolve().parents[2]
TINY_FOLDER = ROOT / "lib/testing/voices/qwen-tts"
WIDE_FOLDER = ROOT / "talker-service/src/test/resources/qwen-tts-wide"

CODEBOOKS = 16
# The package takes the talker's last 1,024 ids for control tokens, whatever the size of a codebook.
CONTROL_IDS = 1024
LANGUAGES = ["english", "chinese", "german", "japanese", "sichuan_dialect"]
DIALECT_OF_SPEAKER: dict[str, str | bool] = {"ash": False, "birch": False, "cedar": "sichuan_dialect"}
SPECIAL_TOKENS = ["<|endoftext|>", "<|im_start|>", "<|im_end|>", "<tts_pad>", "<tts_text_bos>", "<tts_text_eod>"]
CORPUS = [
    "assistant\n" * 20,
    "The quick brown fox jumps over the lazy dog. It's what they've said, isn't it?\n\nThere you go...",
    "Hello there, and thank you for waiting!  The weather in the north is fine this morning.",
    "你好，世界。今天天气很好，我们一起去公园。",
]
GENERATION = {
    "do_sample": True,
    "repetition_penalty": 1.05,
    "temperature": 0.9,
    "top_p": 1.0,
    "top_k": 50,
    "subtalker_dosample": True,
    "subtalker_temperature": 0.9,
    "subtalker_top_p": 1.0,
    "subtalker_top_k": 50,
    "max_new_tokens": 8192,
}


@dataclass(frozen=True)
class Size:
    name: str
    width: int
    layers: int
    predictor_width: int
    predictor_layers: int
    heads: int
    head_size: int
    feed_forward: int
    codebook: int
    text_vocabulary: int
    text_width: int


TINY = Size("0b6", 32, 2, 32, 2, 4, 16, 48, 64, 448, 24)
WIDE = Size("1b7", 40, 2, 24, 1, 4, 16, 48, 64, 448, 24)
TRUE_SIZE = Size("0b6", 1024, 28, 1024, 5, 16, 128, 3072, 2048, 151936, 2048)


def save_tokenizer(folder: Path) -> list[int]:
    """Byte-level, so it encodes any text. Returns the ids of the special tokens."""
    trained = ByteLevelBPETokenizer()
    trained.train_from_iterator(CORPUS, vocab_size=440, min_frequency=1, show_progress=False)
    tokenizer = Qwen2Tokenizer(*trained.save_model(str(folder)))
    tokenizer.add_special_tokens({"additional_special_tokens": SPECIAL_TOKENS[1:]})
    tokenizer.save_pretrained(folder)
    for repeated in ["added_tokens.json", "special_tokens_map.json"]:
        (folder / repeated).unlink()
    return list(tokenizer.convert_tokens_to_ids(SPECIAL_TOKENS))


def config(size: Size, special_ids: list[int]) -> Any:
    layers = {
        "num_attention_heads": size.heads,
        "num_key_value_heads": size.heads // 2,
        "head_dim": size.head_size,
        "intermediate_size": size.feed_forward,
        "rope_theta": 1_000_000,
        "num_code_groups": CODEBOOKS,
    }
    control = {
        "pad": 100,
        "bos": 101,
        "eos_token": 102,
        "think": 106,
        "nothink": 107,
        "think_bos": 108,
        "think_eos": 109,
    }
    pairs = size.head_size // 2
    talker = {
        **layers,
        **{f"codec_{name}_id": size.codebook + offset for name, offset in control.items()},
        "hidden_size": size.width,
        "num_hidden_layers": size.layers,
        "vocab_size": size.codebook + CONTROL_IDS,
        "text_vocab_size": size.text_vocabulary,
        "text_hidden_size": size.text_width,
        "rope_scaling": {"type": "default", "interleaved": True, "mrope_section": [pairs // 2, pairs // 4, pairs // 4]},
        "codec_language_id": {name: size.codebook + 2 + i for i, name in enumerate(LANGUAGES)},
        "spk_id": {name: size.codebook + 1000 + i for i, name in enumerate(DIALECT_OF_SPEAKER)},
        "spk_is_dialect": DIALECT_OF_SPEAKER,
        "code_predictor_config": {
            **layers,
            "hidden_size": size.predictor_width,
            "num_hidden_layers": size.predictor_layers,
            "vocab_size": size.codebook,
        },
    }
    names = ["im_start", "im_end", "tts_pad", "tts_bos", "tts_eos"]
    return Qwen3TTSConfig(
        talker_config=talker,
        tokenizer_type="qwen3_tts_tokenizer_12hz",
        tts_model_size=size.name,
        tts_model_type="custom_voice",
        **{f"{name}_token_id": token for name, token in zip(names, special_ids[1:], strict=True)},
    )


def randomise(model: Any) -> None:
    """The package's own start has gains of one and no biases, which would hide a gain or a bias left out."""
    for name, values in model.named_parameters():
        if "norm" in name:
            values.data.normal_(1, 0.2)
        elif name.endswith("bias") or "codec_embedding" in name:
            values.data.normal_(0, 0.25)
        elif "text_embedding" in name:
            values.data.normal_(0, 1)
        else:
            values.data.normal_(0, (2 if "head" in name else 1) / values.shape[1] ** 0.5)


def save(folder: Path, size: Size, seed: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    model = Qwen3TTSForConditionalGeneration(config(size, save_tokenizer(folder)))
    torch.manual_seed(seed)
    randomise(model)
    model.to(torch.bfloat16).save_pretrained(folder)
    # The package cannot read back what it writes of the speaker encoder, which a CustomVoice checkpoint does not have.
    saved = json.loads((folder / "config.json").read_text())
    del saved["speaker_encoder_config"]
    (folder / "config.json").write_text(json.dumps(saved, indent=2) + "\n")
    (folder / "generation_config.json").write_text(json.dumps(GENERATION, indent=2) + "\n")


def load(folder: Path, dtype: torch.dtype) -> Any:
    """The talker alone. The package's own loader also wants the codec."""
    loader: Any = super(Qwen3TTSForConditionalGeneration, Qwen3TTSForConditionalGeneration)
    return loader.from_pretrained(folder, dtype=dtype).eval()


def text_ids(folder: Path, text: str) -> torch.Tensor:
    """A text within the chat template, as the package's generate takes it."""
    tokenizer = Qwen2TokenizerFast.from_pretrained(folder)
    return torch.tensor([tokenizer.encode(Qwen3TTSModel._build_assistant_text(None, text))])


if __name__ == "__main__":
    save(TINY_FOLDER, TINY, seed=1)
    save(WIDE_FOLDER, WIDE, seed=3)
