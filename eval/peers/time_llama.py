"""Prints llama.cpp's tokens a second in ThinkerBenchmark's cases. It is given random tokens, and samples none."""

import json
import random
import statistics
import time

import llama_cpp
from peer_models import GGUF, THREADS

ROUNDS = 5
PROMPT = 32
STEPS = 64
LONGEST = 256


class Sequences:
    """A context whose sequences all advance together."""

    def __init__(self, model: llama_cpp.llama_model_p, count: int) -> None:
        settings = llama_cpp.llama_context_default_params()
        settings.n_seq_max, settings.n_ctx = count, 2 * LONGEST * count
        settings.n_threads = settings.n_threads_batch = THREADS
        self.context = llama_cpp.llama_init_from_model(model, settings)
        self.batch = llama_cpp.llama_batch_init(LONGEST * count, 0, 1)
        self.count = count

    def seconds_for(self, positions: range) -> float:
        slots = [(sequence, position) for sequence in range(self.count) for position in positions]
        self.batch.n_tokens = len(slots)
        for slot, (sequence, position) in enumerate(slots):
            self.batch.token[slot], self.batch.pos[slot] = random.randint(100, 40_000), position
            self.batch.n_seq_id[slot], self.batch.seq_id[slot][0] = 1, sequence
            self.batch.logits[slot] = position == positions[-1]
        start = time.perf_counter()
        if llama_cpp.llama_decode(self.context, self.batch) != 0:
            raise RuntimeError("llama.cpp refused a batch")
        llama_cpp.llama_synchronize(self.context)
        return time.perf_counter() - start

    def prefill(self, tokens: int) -> float:
        llama_cpp.llama_memory_clear(llama_cpp.llama_get_memory(self.context), True)
        return tokens / self.seconds_for(range(tokens))

    def decode(self) -> float:
        self.prefill(PROMPT)
        return STEPS * self.count / sum(self.seconds_for(range(at, at + 1)) for at in range(PROMPT, PROMPT + STEPS))


def main() -> None:
    model = llama_cpp.llama_model_load_from_file(bytes(GGUF), llama_cpp.llama_model_default_params())
    alone, eight = Sequences(model, 1), Sequences(model, 8)
    rounds = [
        {
            "decode_1": alone.decode(),
            "decode_8_total": eight.decode(),
            "prefill_32": alone.prefill(PROMPT),
            "prefill_256": alone.prefill(LONGEST),
        }
        for _ in range(1 + ROUNDS)
    ][1:]
    print(json.dumps({case: statistics.median(rates[case] for rates in rounds) for case in rounds[0]}))


if __name__ == "__main__":
    main()
