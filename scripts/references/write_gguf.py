"""Writes a checkpoint as llama.cpp's converter would, for the tests: write_gguf.py FOLDER OUT [TYPE]

It takes SmolLM2 and the small random checkpoints. TYPE is that of the matrices, and Q8_0 unless given.
"""

import json
import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


def read_bfloat16(path: Path) -> Iterator[tuple[str, Floats]]:
    data = np.memmap(path, mode="r")
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    header = json.loads(data[8:start].tobytes())
    header.pop("__metadata__", None)
    for name, entry in header.items():
        if entry["dtype"] != "BF16":
            sys.exit(f"{name} is {entry['dtype']}, not BF16")
        first, end = entry["data_offsets"]
        upper_halves = np.asarray(data[start + first : start + end]).view(np.uint16)
        yield name, (upper_halves.astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])


def interleave(weight: Floats, head_size: int) -> Floats:
    """transformers rotates a head's two halves against each other, and llama.cpp rotates neighbouring rows."""
    row = np.arange(len(weight))
    within = row % head_size
    return weight[row - within + within // 2 + within % 2 * (head_size // 2)]


def head_size_of(config: dict[str, Any]) -> int:
    return int(config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"])


def add_rotary(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    """Llama 3's scaling is kept as a divisor for each frequency."""
    rope = config.get("rope_parameters") or config
    writer.add_rope_freq_base(rope["rope_theta"])
    if rope.get("rope_type") == "llama3":
        size = head_size_of(config)
        wavelengths = 2 * np.pi * rope["rope_theta"] ** (np.arange(0, size, 2) / size)
        turns = rope["original_max_position_embeddings"] / wavelengths
        speeds = np.interp(turns, [rope["low_freq_factor"], rope["high_freq_factor"]], [1 / rope["factor"], 1])
        writer.add_tensor("rope_freqs.weight", (1 / speeds).astype(np.float32))


def add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_key_length(head_size_of(config))
    writer.add_value_length(head_size_of(config))


def add_stand_in_tokenizer(writer: gguf.GGUFWriter) -> None:
    """A GGUF file needs a tokenizer with merges, which the random checkpoints lack."""
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(["a", "b", "ab"])
    writer.add_token_merges(["a b"])


def add_tokenizer(writer: gguf.GGUFWriter, folder: Path) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)


def add_weights(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any], matrix_type: str) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH[config["model_type"].upper()], config["num_hidden_layers"])
    for name, weight in chain.from_iterable(map(read_bfloat16, sorted(folder.glob("*.safetensors")))):
        if config["model_type"] == "llama" and name.split(".")[-2] in ("q_proj", "k_proj"):
            weight = interleave(weight, head_size_of(config))
        kind = gguf.GGMLQuantizationType[matrix_type if weight.ndim == 2 else "F32"]
        new_name = names.get_name(name, try_suffixes=(".weight", ".bias"))
        if new_name is None:
            sys.exit(f"{name} is no weight of a {config['model_type']} model")
        writer.add_tensor(new_name, gguf.quantize(weight, kind), raw_dtype=kind)


def main(folder: Path, out: Path, matrix_type: str = "Q8_0") -> None:
    config = json.loads((folder / "config.json").read_bytes())
    writer = gguf.GGUFWriter(out, config["model_type"])
    add_shape(writer, config)
    add_rotary(writer, config)
    tokenizer = folder / "tokenizer.json"
    if tokenizer.exists() and json.loads(tokenizer.read_bytes())["model"]["merges"]:
        add_tokenizer(writer, folder)
    else:
        add_stand_in_tokenizer(writer)
    add_weights(writer, folder, config, matrix_type)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), *sys.argv[3:])
