package dev.antiphon.talker.piper;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Epilogue;
import dev.antiphon.engine.HostMatrix;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.Taps;
import dev.antiphon.engine.Tensor;
import dev.antiphon.engine.Urgency;
import dev.antiphon.engine.Weights;
import dev.antiphon.engine.serving.Turnstile;
import dev.antiphon.models.onnx.OnnxGraph;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A voice's text encoder on the engine, in a workspace that phrases take turns at. Thread-safe. */
final class EngineEncoder {
    /** The ids of 250 phonemes. A longer phrase gets a larger workspace, since each id attends to all. */
    static final int USUAL_IDS = 512;

    private static final float NORM_EPSILON = 1e-5f;

    private record Convolution(Weights weights, Taps taps, Epilogue biased) {}

    /** The last product of half a layer, and the norm of its sum with the half's input. */
    private record Closing(Convolution product, Tensor gain, Tensor bias) {}

    private record Layer(Convolution heads, Tensor nearby, Closing attended, Convolution up, Closing down) {}

    /** A row for each id. {@code wide} is dense, with room for any product. */
    private record Workspace(Tensor ids, Tensor x, Tensor narrow, Tensor wide) {}

    private final Backend backend;
    private final Turnstile turnstile;
    private final Tensor embeddings;
    private final List<Layer> layers;
    private Workspace workspace;

    EngineEncoder(OnnxGraph graph, EncoderLayers names, Workbench bench) {
        backend = bench.backend();
        turnstile = bench.turnstile();
        embeddings = backend.constant(graph.matrix(names.embeddings()));
        layers = names.layers().stream().map(layer -> load(graph, layer)).toList();
        workspace = allocate(USUAL_IDS);
    }

    /** [ids × width]. */
    float[] run(long[] ids, Supplier<Urgency> urgency) throws InterruptedException {
        // A GPU does not check them, and would fault.
        if (Arrays.stream(ids).anyMatch(id -> id < 0 || id >= embeddings.rows())) {
            throw new IllegalStateException("the voice's phoneme_id_map has an id that its model lacks");
        }
        int[] narrowed = Arrays.stream(ids).mapToInt(id -> (int) id).toArray();
        return turnstile.call(urgency, () -> encode(narrowed));
    }

    private float[] encode(int[] ids) {
        if (ids.length > workspace.ids.rows()) {
            workspace = allocate(2 * Integer.highestOneBit(ids.length));
        }
        Tensor x = workspace.x.firstRows(ids.length);
        Tensor narrow = workspace.narrow.firstRows(ids.length);
        backend.write(ids, workspace.ids.firstRows(ids.length));
        backend.gather(embeddings, workspace.ids.firstRows(ids.length), x);
        // With a slope of 1 it only scales.
        backend.leakyRelu(x, 1, (float) Math.sqrt(x.cols()), x);
        for (Layer layer : layers) {
            backend.attendRelative(widen(layer.heads, x), layer.nearby, narrow);
            addAndNormalise(layer.attended, narrow, x, workspace.wide.reshape(x.rows(), x.cols()));
            Tensor inner = widen(layer.up, x);
            backend.leakyRelu(inner, 0, 1, inner);
            addAndNormalise(layer.down, inner, x, narrow);
        }
        float[] encoded = new float[(int) x.size()];
        backend.read(x, encoded);
        return encoded;
    }

    private Tensor widen(Convolution layer, Tensor x) {
        Tensor out = workspace.wide.reshape(x.rows(), layer.weights.outputs());
        backend.convolve(x, layer.weights, layer.taps, layer.biased, out);
        return out;
    }

    private void addAndNormalise(Closing closing, Tensor from, Tensor x, Tensor sum) {
        backend.convolve(from, closing.product.weights, closing.product.taps, closing.product.biased.plus(x), sum);
        backend.layerNorm(sum, closing.gain, closing.bias, NORM_EPSILON, x);
    }

    private Workspace allocate(int rows) {
        int width = embeddings.cols();
        int widest =
                layers.stream().mapToInt(layer -> layer.up.weights.outputs()).reduce(3 * width, Math::max);
        return new Workspace(
                backend.ints(rows, 1),
                backend.floats(rows, width),
                backend.floats(rows, width),
                backend.floats(rows, widest));
    }

    private Layer load(OnnxGraph graph, EncoderLayers.Layer layer) {
        int offsets = graph.dimension(layer.nearby("k"), 1);
        int headSize = graph.dimension(layer.nearby("k"), 2);
        Tensor nearby = backend.floats(offsets, 2 * headSize);
        backend.write(graph.matrix(layer.nearby("k")).toArray(), nearby.colRange(0, headSize));
        backend.write(graph.matrix(layer.nearby("v")).toArray(), nearby.colRange(headSize, headSize));
        return new Layer(
                convolution(graph, layer.projection("q"), layer.projection("k"), layer.projection("v")),
                nearby,
                closing(graph, layer.projection("o"), layer.norm(1)),
                convolution(graph, layer.convolution(1)),
                closing(graph, layer.convolution(2), layer.norm(2)));
    }

    private Closing closing(OnnxGraph graph, String product, String norm) {
        return new Closing(
                convolution(graph, product),
                backend.constant(graph.matrix(norm + ".gamma")),
                backend.constant(graph.matrix(norm + ".beta")));
    }

    /** Several have their outputs side by side. */
    private Convolution convolution(OnnxGraph graph, String... names) {
        int kernel = graph.dimension(names[0] + ".weight", 2);
        HostMatrix weights = stacked(graph, names, ".weight").tapMajor(kernel);
        return new Convolution(
                backend.weights(weights, Precision.FLOAT),
                new Taps(kernel, 1, 1, (kernel - 1) / 2),
                Epilogue.biased(backend.constant(stacked(graph, names, ".bias")).reshape(1, weights.rows())));
    }

    private static HostMatrix stacked(OnnxGraph graph, String[] names, String suffix) {
        return HostMatrix.stack(
                Stream.of(names).map(name -> graph.matrix(name + suffix)).toArray(HostMatrix[]::new));
    }
}
