"""Writes a random voice in Piper's form with what the default lacks: three speakers, 16 kHz and frames of 12 samples.

tiny_voice.py lib/testing/voices/tiny.onnx
"""

import json
import sys
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper
from tiny_vocoder import LATENT_CHANNELS, SPEAKER_WIDTH, Builder

PHONEMES = "_^$ .,abdefhiklmnopstuvwzæðɑɒəɛɪɹʊʌ"
SPEAKERS = ["ash", "birch", "cedar"]
FRAMES_PER_ID = 30


class VoiceBuilder(Builder):
    def constant(self, value: np.ndarray) -> str:
        name = f"c{len(self.weights)}"
        self.weights.append(numpy_helper.from_array(value, name))
        return name

    def noise(self, like: str, scale: int) -> str:
        strength = self.node("Gather", "scales", self.constant(np.array(scale)))
        return self.node("Mul", self.node("RandomNormalLike", like), strength)

    def acoustic_model(self) -> None:
        """Each id's embedding is repeated for as many frames as it lasts."""
        speaker = self.node("Gather", self.weight("emb_g.weight", len(SPEAKERS), SPEAKER_WIDTH), "sid")
        self.nodes.append(helper.make_node("Unsqueeze", [speaker, self.constant(np.array([2]))], ["speaker"]))
        shape = self.node("Concat", self.constant(np.array([1])), "input_lengths", axis=0)
        given = self.node("Reshape", "input", shape)
        embedded = self.node("Gather", self.weight("emb.weight", len(PHONEMES), LATENT_CHANNELS), given)
        ids = self.node("Transpose", embedded, perm=[0, 2, 1])

        spread = self.node("Tanh", self.noise(self.node("ReduceMean", ids, axes=[1]), 2))
        durations = self.node("Ceil", self.node("Add", spread, self.constant(np.array(FRAMES_PER_ID, np.float32))))
        ends = self.node("CumSum", durations, self.constant(np.array(2)))
        zero, one = (self.constant(np.array(value, np.float32)) for value in (0, 1))
        frames = self.node("Range", zero, self.node("ReduceSum", durations, keepdims=0), one)
        over = self.node("GreaterOrEqual", self.node("Unsqueeze", frames, self.constant(np.array([1]))), ends)
        counts = self.node("Cast", over, to=onnx.TensorProto.INT64)
        owners = self.node("ReduceSum", counts, self.constant(np.array([0, 2])), keepdims=0)
        repeated = self.node("Gather", ids, owners, axis=2)
        self.nodes.append(helper.make_node("Add", [repeated, self.noise(repeated, 0)], ["latents"]))


def main() -> None:
    builder = VoiceBuilder()
    builder.acoustic_model()
    output = helper.make_tensor_value_info(builder.vocoder(), onnx.TensorProto.FLOAT, None)
    inputs = [
        helper.make_tensor_value_info(name, onnx.TensorProto.INT64, None) for name in ("input", "input_lengths", "sid")
    ]
    inputs.append(helper.make_tensor_value_info("scales", onnx.TensorProto.FLOAT, [3]))
    graph = helper.make_graph(builder.nodes, "tiny", inputs, [output], builder.weights)
    onnx.save(helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 15)]), sys.argv[1])

    config = {
        "audio": {"sample_rate": 16_000, "quality": "x_low"},
        "espeak": {"voice": "en-us"},
        "language": {"code": "en_US", "family": "en"},
        "num_speakers": len(SPEAKERS),
        "speaker_id_map": {name: number for number, name in enumerate(SPEAKERS)},
        "phoneme_id_map": {phoneme: [number] for number, phoneme in enumerate(PHONEMES)},
    }
    Path(sys.argv[1] + ".json").write_text(json.dumps(config, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
