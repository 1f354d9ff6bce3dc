"""Times a decode step of transformers under a CUDA graph, on random bfloat16 weights of Qwen3-0.6B's shape.

StackBenchmark times the same step in Antiphon: from the embedding to the greedy token read back, over 256 positions.
It needs PyTorch for CUDA and transformers 5, and is not part of `antiphon peers`.
"""

import argparse
import statistics
import time
from collections.abc import Callable
from typing import Any

import torch
import transformers
from transformers import Qwen3Config, Qwen3ForCausalLM, StaticCache

SHAPE = {
    "num_hidden_layers": 28,
    "hidden_size": 1024,
    "intermediate_size": 3072,
    "num_attention_heads": 16,
    "num_key_value_heads": 8,
    "head_dim": 128,
    "vocab_size": 151_936,
    "tie_word_embeddings": True,
}
CONTEXT = 256
WARM_UPS = 3
RUNS = 60


class Decoding:
    """A batch that decodes in place. Its static cache is just full after the last run, since all of it is read."""

    def __init__(self, model: Any, stepper: Any, batch: int) -> None:
        torch.manual_seed(batch)
        prompt = torch.randint(model.config.vocab_size, (batch, CONTEXT - WARM_UPS - RUNS), device=model.device)
        self.stepper = stepper
        self.cache = StaticCache(config=model.config, max_cache_len=CONTEXT)
        self.tokens = model(prompt, past_key_values=self.cache, logits_to_keep=1).logits.argmax(-1)
        self.position = torch.full((1, 1), prompt.shape[1], device=model.device)
        self.slots = torch.arange(CONTEXT, device=model.device).view(1, 1, 1, CONTEXT)
        for _ in range(WARM_UPS):
            self.step()

    def step(self) -> None:
        visible = self.slots <= self.position
        output = self.stepper(
            self.tokens, attention_mask=visible, position_ids=self.position, past_key_values=self.cache
        )
        self.tokens.copy_(output.logits.argmax(-1))
        self.position += 1

    def recorded(self) -> Callable[[], None]:
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            self.step()
        replay: Callable[[], None] = graph.replay
        return replay

    def median_ms(self, step: Callable[[], None]) -> float:
        times = []
        for _ in range(RUNS):
            start = time.perf_counter()
            step()
            self.tokens.tolist()
            times.append(1000 * (time.perf_counter() - start))
        if self.cache.get_seq_length() != CONTEXT:
            raise RuntimeError("the steps did not fill the cache")
        return statistics.median(times)


def copy_terabytes_a_second() -> float:
    """What the memory can do, counting the bytes read and the bytes written."""
    source = torch.randn(1 << 30, device="cuda")
    target = source.clone()
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(RUNS):
        target.copy_(source)
    torch.cuda.synchronize()
    moved: int = 2 * RUNS * source.nbytes
    return moved / (time.perf_counter() - start) / 1e12


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compile", action="store_true", help="have torch.compile fuse the step's kernels first")
    args = parser.parse_args()
    torch.set_grad_enabled(False)
    with torch.device("cuda"):
        model = Qwen3ForCausalLM(Qwen3Config(**SHAPE)).to(torch.bfloat16).eval()
    print(f"torch {torch.__version__}, transformers {transformers.__version__}")
    print(f"{torch.cuda.get_device_name()}, which copies {copy_terabytes_a_second():.2f} TB/s; median ms a step")
    stepper = torch.compile(model, dynamic=False) if args.compile else model
    for batch in [1, 16]:
        eager, replayed = Decoding(model, stepper, batch), Decoding(model, stepper, batch)
        eager_ms = eager.median_ms(eager.step)
        replayed_ms = replayed.median_ms(replayed.recorded())
        print(f"transformers batch {batch:2}: {replayed_ms:.3f} replayed, {eager_ms:.3f} eager")


if __name__ == "__main__":
    main()
