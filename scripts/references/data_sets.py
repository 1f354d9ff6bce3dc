"""Writes tiny Parquet files with the columns of the published question sets, as the hub's pyarrow writes them.

data_sets.py eval/src/test/resources/data-sets
"""

import io
import struct
import sys
import wave
import zlib
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

Row = dict[str, Any]

MEDIA = pa.struct([("bytes", pa.binary()), ("path", pa.string())])


def wav(frames: int) -> Row:
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, 16000, 0, "NONE", ""))
        writer.writeframes(bytes(2 * frames))
    return {"bytes": file.getvalue(), "path": "misnamed.mp3"}


def png(shade: int) -> Row:
    def chunk(kind: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 0, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(bytes([0, shade])))
    return {"bytes": b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b""), "path": None}


def write(file: Path, rows: list[Row], compression: str = "snappy") -> None:
    columns = {
        name: pa.array([row[name] for row in rows], MEDIA if name.startswith(("audio", "image_")) else None)
        for name in rows[0]
    }
    file.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(columns), file, compression=compression, row_group_size=2, store_schema=False)


def mmsu(number: int, question: str, choices: list[str | None], answer: str) -> Row:
    return {
        "id": f"clip_{number}",
        "audio": wav(10 * number),
        "question": question,
        **{f"choice_{letter}": choice for letter, choice in zip("abcd", choices, strict=True)},
        "answer_gt": answer,
        "category": "Perception",
        "sub-category": "Linguistics",
    }


def mmmu(name: str, question: str, options: list[str], answer: str, pictures: list[int]) -> Row:
    return {
        "id": name,
        "question": question,
        "options": repr(options),
        **{f"image_{n}": png(n) if n in pictures else None for n in range(1, 8)},
        "answer": answer,
    }


def main(folder: Path) -> None:
    problems = [
        {"question": "Ana has 3 pears and buys 4. How many has she?", "answer": "3 + 4 = <<3+4=7>>7\n#### 7"},
        {"question": "A café sells 600 buns a day. How many in two days?", "answer": "2 * 600\n#### 1,200"},
        {"question": "It is 2 degrees, and falls by 5. What is it then?", "answer": "#### -3"},
    ]
    for compression in ["none", "snappy", "gzip", "zstd", "lz4", "brotli"]:
        write(folder / f"codecs/{compression}.parquet", problems, compression)

    heard = [
        mmsu(1, "Which is louder?", ["the first", "the second", None, None], "The second."),
        mmsu(2, "Which word is stressed?", ["I ran", "i RAN", "None", ""], "i RAN"),
        mmsu(3, "How many speak?", ["1", "2", "3", "4"], "4"),
        mmsu(4, "Who speaks?", ["a child", "an adult", "nan", "nan"], "a child"),
    ]
    write(folder / "mmsu/data/train-00000-of-00002.parquet", heard[:3])
    write(folder / "mmsu/data/train-00001-of-00002.parquet", heard[3:])

    awkward = ["Ana's", 'a "grey" one, or two', "both ' and \"", "$\\frac{1}{2}$\n\xa0é\u200b."]
    seen = [
        mmmu("validation_Art_Theory_1", "Whose is <image 1>?", awkward, "C", [1]),
        mmmu("validation_Art_Theory_2", "Which is like <image 1>?", ["<image 3>", "<image 7>"], "B", [1, 3, 7]),
    ]
    write(folder / "mmmu/Art_Theory/validation-00000-of-00001.parquet", seen)
    write(folder / "mmmu/Art_Theory/test-00000-of-00001.parquet", [mmmu("test_Art_1", "Why?", ["a", "b"], "?", [1])])
    write(
        folder / "mmmu/Math/validation-00000-of-00001.parquet",
        [mmmu("validation_Math_1", "How long is <image 1>?", [], repr(["1/2", "0.5"]), [1])],
    )

    watched = [
        {"question_id": "001-1", "question": "Who sings?", "options": ["A. B. B. King.", "B. Nobody."], "answer": "A"},
        {"question_id": "001-2", "question": "How many?", "options": ["A. 1.", "B. 2.", "C. 3."], "answer": "C"},
    ]
    rows = [row | {"video_id": 1, "domain": "Music", "videoID": "abc"} for row in watched]
    write(folder / "videomme/test-00000-of-00001.parquet", rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
