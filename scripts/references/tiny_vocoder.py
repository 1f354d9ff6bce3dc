"""Writes a random HiFi-GAN with what the default voice lacks: ResBlock1, a speaker input and an odd stride.

tiny_vocoder.py codec2wav-service/src/test/resources/tiny-vocoder.onnx
"""

import sys

import numpy as np
import onnx
from onnx import helper, numpy_helper

LATENT_CHANNELS = 6
SPEAKER_WIDTH = 5
CHANNELS = 12
UPSAMPLING = [(4, 8), (3, 7)]  # stride, kernel
BLOCKS = [(3, [1, 3, 5]), (5, [1, 2])]  # kernel, dilations


class Builder:
    def __init__(self) -> None:
        self.random = np.random.default_rng(7)
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[onnx.TensorProto] = []

    def node(self, operation: str, *inputs: str, **attributes: float | list[int]) -> str:
        output = f"v{len(self.nodes)}"
        node = helper.make_node(operation, inputs, [output])
        node.attribute.extend(helper.make_attribute(name, value) for name, value in attributes.items())
        self.nodes.append(node)
        return output

    def weight(self, name: str, *shape: int) -> str:
        values = self.random.normal(size=shape) / np.sqrt(np.prod(shape[1:]) if shape[1:] else 20)
        self.weights.append(numpy_helper.from_array(values.astype(np.float32), name))
        return name

    def conv(self, name: str, x: str, shape: tuple[int, int, int], dilation: int = 1) -> str:
        weights = self.weight(f"dec.{name}.weight", *shape)
        bias = self.weight(f"dec.{name}.bias", shape[0])
        return self.node("Conv", x, weights, bias, dilations=[dilation], pads=[shape[2] // 2 * dilation] * 2)

    def leaky(self, x: str, slope: float = 0.1) -> str:
        return self.node("LeakyRelu", x, alpha=slope)

    def block(self, index: int, x: str, channels: int) -> str:
        kernel, dilations = BLOCKS[index % len(BLOCKS)]
        shape = (channels, channels, kernel)
        for unit, dilation in enumerate(dilations):
            inner = self.conv(f"resblocks.{index}.convs1.{unit}", self.leaky(x), shape, dilation)
            x = self.node("Add", x, self.conv(f"resblocks.{index}.convs2.{unit}", self.leaky(inner), shape))
        return x

    def vocoder(self) -> str:
        channels = CHANNELS
        x = self.conv("conv_pre", "latents", (channels, LATENT_CHANNELS, 7))
        x = self.node("Add", x, self.conv("cond", "speaker", (channels, SPEAKER_WIDTH, 1)))
        self.weights.append(numpy_helper.from_array(np.array(len(BLOCKS), np.float32), "blocks"))
        for stage, (stride, kernel) in enumerate(UPSAMPLING):
            weights = self.weight(f"dec.ups.{stage}.weight", channels, channels // 2, kernel)
            channels //= 2
            bias = self.weight(f"dec.ups.{stage}.bias", channels)
            pads = [(kernel - stride) // 2] * 2
            x = self.node("ConvTranspose", self.leaky(x), weights, bias, strides=[stride], pads=pads)
            blocks = [self.block(stage * len(BLOCKS) + i, x, channels) for i in range(len(BLOCKS))]
            x = self.node("Div", self.node("Add", *blocks), "blocks")
        last = self.weight("dec.conv_post.weight", 1, channels, 7)
        return self.node("Tanh", self.node("Conv", self.leaky(x, 0.01), last, pads=[3, 3]))


def main() -> None:
    builder = Builder()
    output = builder.vocoder()
    latents, speaker, samples = (
        helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in ("z", "g", output)
    )
    sources = [helper.make_node("Identity", ["z"], ["latents"]), helper.make_node("Identity", ["g"], ["speaker"])]
    graph = helper.make_graph(sources + builder.nodes, "tiny", [latents, speaker], [samples], builder.weights)
    onnx.save(helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 15)]), sys.argv[1])


if __name__ == "__main__":
    main()
