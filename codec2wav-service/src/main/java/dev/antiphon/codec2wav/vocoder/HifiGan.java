package dev.antiphon.codec2wav.vocoder;

import dev.antiphon.models.onnx.OnnxGraph;
import dev.antiphon.models.onnx.OnnxNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The layers of a voice's vocoder, as its graph has them, and which input each needs for a range of its output. The
 * weights stay in the graph.
 *
 * @param speakerWidth of the embedding that is added to the first layer's bias; 0 for a voice with one speaker
 */
public record HifiGan(Layer first, int speakerWidth, List<Stage> stages, Layer last) {
    /**
     * A convolution, plain or transposed.
     *
     * @param slope of the leaky ReLU before it; 1 if there is none
     */
    record Layer(
            String weights, Optional<String> bias, int kernel, int stride, int dilation, int padding, float slope) {
        /** Of a transposed convolution: how many input rows meet in an output row. */
        int taps() {
            return Math.ceilDiv(kernel, stride);
        }

        /** Of a transposed convolution: the groups of {@code stride} output rows, before padding is cut, that cover. */
        Range groups(Range output) {
            return new Range((output.start() + padding) / stride, Math.ceilDiv(output.end() + padding, stride));
        }
    }

    /** {@code x + layers(x)}, with two layers in a ResBlock1 and one in a ResBlock2. */
    record Unit(List<Layer> layers) {
        int reach() {
            return layers.stream().mapToInt(Layer::padding).sum();
        }
    }

    /** Units, one after another. */
    record Block(List<Unit> units) {
        int reach() {
            return units.stream().mapToInt(Unit::reach).sum();
        }
    }

    /** Upsampling, and then the mean of the blocks, which all read its result. */
    record Stage(Layer up, int channels, List<Block> blocks) {
        /** The upsampled rows that {@code output} depends on, in a phrase of {@code steps} at this stage's rate. */
        Range upsampled(Range output, int steps) {
            return output.widened(blocks.stream().mapToInt(Block::reach).max().orElse(0), steps);
        }

        Range input(Range output, int steps) {
            Range groups = up.groups(upsampled(output, steps));
            return new Range(groups.start() - (up.taps() - 1), groups.end()).within(steps / up.stride());
        }
    }

    public static HifiGan of(OnnxGraph graph) {
        List<Layer> ups = layers(graph, "dec.ups.");
        List<Block> blocks = new ArrayList<>();
        for (Block block = block(graph, 0); !block.units().isEmpty(); block = block(graph, blocks.size())) {
            blocks.add(block);
        }
        if (ups.isEmpty() || blocks.isEmpty() || blocks.size() % ups.size() != 0) {
            throw graph.problem("is not a Piper voice: its vocoder is not HiFi-GAN");
        }
        int each = blocks.size() / ups.size();
        List<Stage> stages = new ArrayList<>();
        for (int i = 0; i < ups.size(); i++) {
            int channels = graph.dimension(ups.get(i).weights(), 1);
            stages.add(new Stage(ups.get(i), channels, blocks.subList(i * each, (i + 1) * each)));
        }
        int speakerWidth = graph.reader("dec.cond.weight").isPresent() ? graph.dimension("dec.cond.weight", 1) : 0;
        return new HifiGan(layer(graph, "dec.conv_pre"), speakerWidth, stages, layer(graph, "dec.conv_post"));
    }

    public int samplesPerFrame() {
        return stages.stream().mapToInt(stage -> stage.up().stride()).reduce(1, Math::multiplyExact);
    }

    /**
     * What the samples of {@code frames} depend on: the latents, the first layer's output, and then each stage's. The
     * context shrinks from one to the next, so the wide, late stages compute little that is thrown away.
     */
    List<Range> ranges(Range frames, int phraseFrames) {
        int steps = phraseFrames * samplesPerFrame();
        List<Range> ranges = new ArrayList<>();
        ranges.add(frames.times(samplesPerFrame()).widened(last.padding(), steps));
        for (Stage stage : stages.reversed()) {
            ranges.addFirst(stage.input(ranges.getFirst(), steps));
            steps /= stage.up().stride();
        }
        ranges.addFirst(ranges.getFirst().widened(first.padding(), steps));
        return ranges;
    }

    private static Block block(OnnxGraph graph, int index) {
        String name = "dec.resblocks." + index;
        List<Unit> units = new ArrayList<>();
        layers(graph, name + ".convs.").forEach(layer -> units.add(new Unit(List.of(layer))));
        for (Layer dilated : layers(graph, name + ".convs1.")) {
            units.add(new Unit(List.of(dilated, layer(graph, name + ".convs2." + units.size()))));
        }
        return new Block(units);
    }

    private static List<Layer> layers(OnnxGraph graph, String prefix) {
        List<Layer> layers = new ArrayList<>();
        while (graph.reader(prefix + layers.size() + ".weight").isPresent()) {
            layers.add(layer(graph, prefix + layers.size()));
        }
        return layers;
    }

    private static Layer layer(OnnxGraph graph, String name) {
        String weights = name + ".weight";
        OnnxNode node =
                graph.reader(weights).orElseThrow(() -> graph.problem("is not a Piper voice: it has no " + name));
        float slope = graph.maker(node.inputs().getFirst())
                .filter(before -> before.operation().equals("LeakyRelu"))
                .map(before -> before.floatAttribute("alpha"))
                .orElse(1f);
        Layer layer = new Layer(
                weights,
                node.inputs().stream().skip(2).findFirst(),
                graph.dimension(weights, 2),
                node.firstOf("strides", 1),
                node.firstOf("dilations", 1),
                node.firstOf("pads", 0),
                slope);
        if ((layer.kernel() - 1) * layer.dilation() + 1 - layer.stride() != 2 * layer.padding()) {
            throw graph.problem("has a vocoder that is not supported: " + name + " is not centred on its input");
        }
        return layer;
    }
}
