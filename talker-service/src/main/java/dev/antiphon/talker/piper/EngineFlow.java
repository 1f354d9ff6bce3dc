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
import dev.antiphon.talker.piper.FlowLayers.Layer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/**
 * A voice's flow on the engine, in a fixed workspace that phrases take turns at. No channels are reversed as it runs:
 * every other coupling has its weights reversed instead, and swaps the halves. Thread-safe.
 */
final class EngineFlow {
    /** About 7 s of speech. A longer phrase goes in several bands. */
    static final int BAND_FRAMES = 640;

    private record Convolution(Weights weights, Taps taps, Epilogue biased) {}

    private record Unit(Convolution wide, Convolution mix) {}

    private record Coupling(boolean reversed, Convolution pre, List<Unit> units, Convolution post) {}

    private final Backend backend;
    private final Turnstile turnstile;
    private final List<Coupling> couplings = new ArrayList<>();
    private final int reach;

    // A row for each frame of a band and of its context.
    private final Tensor latents;
    private final Tensor stateAndSum;
    private final Tensor valueAndGate;
    private final Tensor gated;

    EngineFlow(OnnxGraph graph, FlowLayers layers, Workbench bench) {
        backend = bench.backend();
        turnstile = bench.turnstile();
        for (FlowLayers.Coupling coupling : layers.couplings()) {
            couplings.add(load(graph, coupling, couplings.size() % 2 == 0));
        }
        reach = layers.reach();
        int rows = BAND_FRAMES + 2 * reach;
        Weights post = couplings.getFirst().post.weights;
        latents = backend.floats(rows, 2 * post.outputs());
        stateAndSum = backend.floats(rows, 2 * post.inputs());
        valueAndGate = backend.floats(rows, 2 * post.inputs());
        gated = backend.floats(rows, post.inputs());
    }

    /** The first {@code frames} of the result. Both it and {@code prior} are [frames × channels]. */
    float[] run(float[] prior, int frames, Supplier<Urgency> urgency) throws InterruptedException {
        int channels = latents.cols();
        float[] result = new float[frames * channels];
        for (int start = 0; start < frames; start += BAND_FRAMES) {
            int count = Math.min(BAND_FRAMES, frames - start);
            int before = Math.min(start, reach);
            int end = Math.min(start + count + reach, prior.length / channels);
            float[] band = Arrays.copyOfRange(prior, (start - before) * channels, end * channels);
            float[] made = turnstile.call(urgency, () -> transform(band));
            System.arraycopy(made, before * channels, result, start * channels, count * channels);
        }
        return result;
    }

    private float[] transform(float[] band) {
        Tensor x = latents.firstRows(band.length / latents.cols());
        backend.write(band, x);
        int half = x.cols() / 2;
        for (Coupling coupling : couplings) {
            int kept = coupling.reversed ? half : 0;
            couple(coupling, x.colRange(kept, half), x.colRange(half - kept, half));
        }
        float[] made = new float[band.length];
        backend.read(x, made);
        return made;
    }

    private void couple(Coupling coupling, Tensor kept, Tensor changed) {
        Tensor both = stateAndSum.firstRows(kept.rows());
        Tensor wide = valueAndGate.firstRows(kept.rows());
        Tensor narrow = gated.firstRows(kept.rows());
        int width = narrow.cols();
        apply(coupling.pre, kept, both);
        for (Unit unit : coupling.units) {
            apply(unit.wide, both.colRange(0, width), wide);
            backend.gatedTanh(wide, narrow);
            int outputs = unit.mix.weights.outputs();
            addTo(unit.mix, narrow, both.colRange(both.cols() - outputs, outputs));
        }
        addTo(coupling.post, both.colRange(width, width), changed);
    }

    private void apply(Convolution layer, Tensor x, Tensor out) {
        backend.convolve(x, layer.weights, layer.taps, layer.biased, out);
    }

    private void addTo(Convolution layer, Tensor x, Tensor sum) {
        backend.convolve(x, layer.weights, layer.taps, layer.biased.plus(sum), sum);
    }

    private Coupling load(OnnxGraph graph, FlowLayers.Coupling coupling, boolean reversed) {
        List<Unit> units = coupling.units().stream()
                .map(unit -> new Unit(plain(graph, unit.wide()), plain(graph, unit.mix())))
                .toList();
        return new Coupling(
                reversed, pre(graph, coupling.pre(), reversed), units, post(graph, coupling.post(), reversed));
    }

    private Convolution plain(OnnxGraph graph, Layer layer) {
        return convolution(
                layer, graph.matrix(layer.weights()), graph.matrix(layer.bias()).toArray());
    }

    /** As many outputs again are zeros, which begin the sum. */
    private Convolution pre(OnnxGraph graph, Layer layer, boolean reversed) {
        HostMatrix stored = graph.matrix(layer.weights());
        int cols = stored.cols();
        float[] from = stored.toArray();
        float[] weights = new float[2 * from.length];
        for (int i = 0; i < from.length; i++) {
            weights[reversed ? i / cols * cols + cols - 1 - i % cols : i] = from[i];
        }
        int rows = 2 * stored.rows();
        return convolution(
                layer,
                HostMatrix.of(rows, cols, weights),
                Arrays.copyOf(graph.matrix(layer.bias()).toArray(), rows));
    }

    /** Negated, so that adding its result takes it away. */
    private Convolution post(OnnxGraph graph, Layer layer, boolean reversed) {
        HostMatrix stored = graph.matrix(layer.weights());
        float[] weights = negated(stored.toArray(), stored.cols(), reversed);
        return convolution(
                layer,
                HostMatrix.of(stored.rows(), stored.cols(), weights),
                negated(graph.matrix(layer.bias()).toArray(), 1, reversed));
    }

    private static float[] negated(float[] values, int cols, boolean rowsReversed) {
        float[] result = new float[values.length];
        for (int i = 0; i < values.length; i++) {
            result[rowsReversed ? values.length - cols - i / cols * cols + i % cols : i] = -values[i];
        }
        return result;
    }

    private Convolution convolution(Layer layer, HostMatrix weights, float[] bias) {
        return new Convolution(
                backend.weights(weights.tapMajor(layer.kernel()), Precision.FLOAT),
                Taps.centred(layer.kernel(), layer.dilation()),
                Epilogue.biased(backend.constant(HostMatrix.of(1, bias.length, bias))));
    }
}
