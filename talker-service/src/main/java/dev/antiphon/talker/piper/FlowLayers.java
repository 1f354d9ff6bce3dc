package dev.antiphon.talker.piper;

import dev.antiphon.models.onnx.OnnxGraph;
import dev.antiphon.models.onnx.OnnxNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The flow of a voice, which turns frames drawn from the text's prior into the vocoder's. Its weights stay in the graph.
 *
 * @param prior the graph's value that it begins with, [1 × channels × frames]
 * @param couplings in the order in which they run. Before each, the channels are reversed.
 */
record FlowLayers(String prior, List<Coupling> couplings) {
    private static final String PREFIX = "flow.";

    /** A centred convolution. */
    record Layer(String weights, String bias, int kernel, int dilation) {
        int reach() {
            return kernel / 2 * dilation;
        }
    }

    /** {@code wide} feeds a gate, and {@code mix} adds the result to the state and to a sum. The last adds only to the sum. */
    record Unit(Layer wide, Layer mix) {}

    /** Takes from the second half of the channels what a WaveNet makes of the first. */
    record Coupling(Layer pre, List<Unit> units, Layer post) {
        Stream<Layer> layers() {
            return Stream.concat(Stream.of(pre, post), units.stream().flatMap(unit -> Stream.of(unit.wide, unit.mix)));
        }
    }

    /** Empty unless the flow is the plain one of VITS for one speaker. Any other has weights that are not read here. */
    static Optional<FlowLayers> of(OnnxGraph graph, int channels) {
        List<Coupling> couplings = new ArrayList<>();
        for (Optional<Coupling> next = coupling(graph, 0); next.isPresent(); next = coupling(graph, couplings.size())) {
            couplings.addFirst(next.get());
        }
        List<String> known = couplings.stream()
                .flatMap(Coupling::layers)
                .flatMap(layer -> Stream.of(layer.weights, layer.bias))
                .toList();
        boolean plain = !couplings.isEmpty()
                && couplings.size() % 2 == 0
                && couplings.stream().allMatch(coupling -> 2 * graph.dimension(coupling.post.weights, 0) == channels)
                && graph.nodes().stream()
                        .flatMap(node -> node.inputs().stream())
                        .filter(input -> input.startsWith(PREFIX))
                        .allMatch(known::contains);
        if (!plain) {
            return Optional.empty();
        }
        return graph.reader(couplings.getFirst().pre.bias)
                .flatMap(pre -> before(graph, pre, "Split"))
                .flatMap(split -> before(graph, split, "Slice"))
                .map(reversal -> new FlowLayers(reversal.inputs().getFirst(), couplings));
    }

    /** How many frames on each side a frame depends on. */
    int reach() {
        return couplings.stream()
                .flatMap(Coupling::layers)
                .mapToInt(Layer::reach)
                .sum();
    }

    /** The odd numbers in the names belong to the reversals. */
    private static Optional<Coupling> coupling(OnnxGraph graph, int index) {
        String name = PREFIX + "flows." + 2 * index;
        List<Unit> units = new ArrayList<>();
        while (true) {
            Optional<Layer> wide = layer(graph, name + ".enc.in_layers." + units.size());
            Optional<Layer> mix = layer(graph, name + ".enc.res_skip_layers." + units.size());
            if (wide.isEmpty() || mix.isEmpty()) {
                return layer(graph, name + ".pre")
                        .filter(_ -> !units.isEmpty())
                        .flatMap(pre -> layer(graph, name + ".post").map(post -> new Coupling(pre, units, post)));
            }
            units.add(new Unit(wide.get(), mix.get()));
        }
    }

    /** By its bias, since normalised weights lose their names in the export. */
    private static Optional<Layer> layer(OnnxGraph graph, String name) {
        String bias = name + ".bias";
        return graph.reader(bias)
                .filter(node -> node.operation().equals("Conv") && node.inputs().size() == 3)
                .filter(node -> graph.maker(node.inputs().get(1)).isEmpty())
                .map(node -> {
                    String weights = node.inputs().get(1);
                    return new Layer(weights, bias, graph.dimension(weights, 2), node.firstOf("dilations", 1));
                });
    }

    private static Optional<OnnxNode> before(OnnxGraph graph, OnnxNode node, String operation) {
        return graph.maker(node.inputs().getFirst())
                .filter(maker -> maker.operation().equals(operation));
    }
}
