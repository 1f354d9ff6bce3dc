"""Writes seeded random blocks of each type, and what the gguf package makes of them: gguf_blocks.py FOLDER TYPE..."""

import sys
from pathlib import Path

import gguf
import numpy as np

ROWS, COLUMNS = 67, 768


def main(folder: Path, types: list[str]) -> None:
    random = np.random.default_rng(0)
    writer = gguf.GGUFWriter(folder / "blocks.gguf", "llama")
    writer.add_custom_alignment(256)
    for name in types:
        kind = gguf.GGMLQuantizationType[name]
        blocks = random.integers(256, size=gguf.quant_shape_to_byte_shape((ROWS, COLUMNS), kind), dtype=np.uint8)
        writer.add_tensor(name, blocks, raw_dtype=kind)
        with np.errstate(all="ignore"):
            gguf.dequantize(blocks, kind).astype("<f4").tofile(folder / name)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
