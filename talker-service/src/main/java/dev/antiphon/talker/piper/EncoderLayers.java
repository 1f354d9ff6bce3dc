package dev.antiphon.talker.piper;

import dev.antiphon.models.onnx.OnnxGraph;
import dev.antiphon.models.onnx.OnnxNode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The text encoder of a voice, by the names of its weights, which stay in the graph.
 *
 * @param embeddings the table of phoneme ids, whose name differs between exports
 * @param encoded the graph's value that it ends with, [1 × width × ids]
 */
record EncoderLayers(String embeddings, List<Layer> layers, String encoded) {
    private static final String PREFIX = "enc_p.encoder.";

    /** On a GPU. */
    private static final int WIDEST_HEAD = 128;

    /** Attention and then two convolutions. Each of the two is added to its input, and the sum is normalised. */
    record Layer(int index) {
        /** {@code which} is q, k, v or o. */
        String projection(String which) {
            return attention() + ".conv_" + which;
        }

        /** {@code which} is k or v. */
        String nearby(String which) {
            return attention() + ".emb_rel_" + which;
        }

        /** {@code which} is 1 or 2. */
        String convolution(int which) {
            return PREFIX + "ffn_layers." + index + ".conv_" + which;
        }

        /** {@code which} is 1 or 2. */
        String norm(int which) {
            return PREFIX + "norm_layers_" + which + "." + index;
        }

        private String attention() {
            return PREFIX + "attn_layers." + index;
        }

        private Stream<String> names() {
            Stream<String> products = Stream.concat(
                    Stream.of("q", "k", "v", "o").map(this::projection), Stream.of(convolution(1), convolution(2)));
            return Stream.of(
                            products.flatMap(name -> Stream.of(name + ".weight", name + ".bias")),
                            Stream.of(norm(1), norm(2)).flatMap(name -> Stream.of(name + ".gamma", name + ".beta")),
                            Stream.of(nearby("k"), nearby("v")))
                    .flatMap(names -> names);
        }
    }

    /** Empty unless the encoder is the plain one of VITS: it has all these weights, and no others. */
    static Optional<EncoderLayers> of(OnnxGraph graph) {
        Set<String> present = graph.nodes().stream()
                .flatMap(node -> node.inputs().stream())
                .filter(input -> input.startsWith(PREFIX))
                .collect(Collectors.toSet());
        List<Layer> layers = IntStream.iterate(0, index -> index + 1)
                .mapToObj(Layer::new)
                .takeWhile(layer -> present.contains(layer.nearby("k")))
                .toList();
        boolean plain = !layers.isEmpty()
                && present.equals(layers.stream().flatMap(Layer::names).collect(Collectors.toSet()))
                && layers.stream().allMatch(layer -> fitsEngine(graph, layer.nearby("k")));
        Optional<String> embeddings = graph.reader("input")
                .filter(node -> plain && node.operation().equals("Gather"))
                .map(EncoderLayers::firstInput);
        return embeddings.flatMap(table ->
                graph.reader("enc_p.proj.bias").map(last -> new EncoderLayers(table, layers, firstInput(last))));
    }

    /** All heads share the table, which reaches as far on each side. */
    private static boolean fitsEngine(OnnxGraph graph, String nearby) {
        return graph.dimension(nearby, 0) == 1
                && graph.dimension(nearby, 1) % 2 == 1
                && graph.dimension(nearby, 2) <= WIDEST_HEAD;
    }

    private static String firstInput(OnnxNode node) {
        return node.inputs().getFirst();
    }
}
