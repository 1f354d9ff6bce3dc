"""Has the qwen-tts package save a seeded random 12 Hz speech tokenizer, and the waveform that it makes of some codes.

qwen_codec.py tiny lib/testing/voices/qwen-tts/speech_tokenizer codec2wav-service/src/test/resources/qwen-codec
qwen_codec.py full FOLDER FOLDER/reference

It needs an environment with qwen-tts, which pins a transformers of its own.
"""

import argparse
import math
from pathlib import Path
from typing import Any

import torch
from qwen_tts import Qwen3TTSTokenizer
from qwen_tts.core.tokenizer_12hz.configuration_qwen3_tts_tokenizer_v2 import Qwen3TTSTokenizerV2Config
from qwen_tts.core.tokenizer_12hz.modeling_qwen3_tts_tokenizer_v2 import Qwen3TTSTokenizerV2Model
from safetensors.torch import save_file
from transformers import EncodecFeatureExtractor

# What they leave out is the package's default, as in the published config.
DECODERS: dict[str, dict[str, int]] = {
    "tiny": {
        "codebook_size": 64,
        "codebook_dim": 16,
        "latent_dim": 24,
        "hidden_size": 20,
        "intermediate_size": 40,
        "num_hidden_layers": 3,
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
        "head_dim": 8,
        "sliding_window": 5,
        "decoder_dim": 64,
    },
    "full": {"codebook_dim": 512, "hidden_size": 512, "intermediate_size": 1024, "head_dim": 64},
}
# Enough to cross the attention window.
FRAMES = {"tiny": 40, "full": 80}

# Nothing runs it. It is there because the published file has one.
ENCODER = {
    "hidden_size": 4,
    "num_filters": 2,
    "num_hidden_layers": 1,
    "intermediate_size": 4,
    "num_attention_heads": 1,
    "num_key_value_heads": 1,
    "head_dim": 4,
    "codebook_size": 2,
    "codebook_dim": 4,
    "vector_quantization_hidden_dimension": 4,
    "num_quantizers": 2,
    "upsample_groups": 4,
}
LOUDNESS = 0.15


def randomise(decoder: Any) -> None:
    """The package starts many weights as constants, which would hide a mistake in their use."""
    for module_name, module in decoder.named_modules():
        for name, weight in module.named_parameters(recurse=False):
            if name == "cluster_usage":
                weight.uniform_(0.5, 2)
            elif name == "embedding_sum":
                weight.normal_()
                # An id that training never used, so that the floor under its usage counts.
                module.cluster_usage[1] = 0
                weight[1] *= module.epsilon
            elif name in ("alpha", "beta"):
                weight.normal_(0, 0.3)
            elif name in ("scale", "gamma"):
                weight.uniform_(0.3, 0.9)
            elif name == "bias":
                weight.normal_(0, 0.1)
            elif weight.ndim == 1:
                weight.uniform_(0.7, 1.3)
            elif isinstance(module, torch.nn.ConvTranspose1d):
                weight.normal_(0, 0.8 / math.sqrt(weight.shape[0] * weight.shape[2] / module.stride[0]))
            else:
                gain = 0.4 if ".conv2." in module_name else 1
                weight.normal_(0, gain / math.sqrt(weight[0].numel()))


def set_loudness(decoder: Any, codes: torch.Tensor) -> None:
    """Centres and scales the last layer, so that the waveform is neither silent nor clamped."""
    last = decoder.decoder[-1].conv
    unclamped: list[torch.Tensor] = []
    with last.register_forward_hook(lambda _module, _inputs, output: unclamped.append(output)):
        decoder(codes)
    gain = LOUDNESS / unclamped[0].std()
    last.bias.sub_(unclamped[0].mean()).mul_(gain)
    last.weight.mul_(gain)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("size", choices=DECODERS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("reference", type=Path, nargs="?", help="a folder for some codes and their waveform")
    arguments = parser.parse_args()

    torch.set_grad_enabled(False)
    torch.manual_seed(12)
    config = Qwen3TTSTokenizerV2Config(encoder_config=ENCODER, decoder_config=DECODERS[arguments.size])
    model = Qwen3TTSTokenizerV2Model(config).eval()
    sizes = config.decoder_config
    codes = torch.randint(sizes.codebook_size, (FRAMES[arguments.size], sizes.num_quantizers))
    randomise(model.decoder)
    set_loudness(model.decoder, codes[:8].T[None])
    model.save_pretrained(arguments.folder)
    EncodecFeatureExtractor(sampling_rate=config.input_sample_rate).save_pretrained(arguments.folder)

    if arguments.reference:
        saved = Qwen3TTSTokenizer.from_pretrained(str(arguments.folder))
        waveform = saved.model.decode(codes[None]).audio_values[0]
        print(f"{len(waveform)} samples, RMS {waveform.square().mean().sqrt():.3f}, peak {waveform.abs().max():.3f}")
        arguments.reference.mkdir(exist_ok=True)
        save_file({"codes": codes.float(), "waveform": waveform}, arguments.reference / "model.safetensors")


if __name__ == "__main__":
    main()
