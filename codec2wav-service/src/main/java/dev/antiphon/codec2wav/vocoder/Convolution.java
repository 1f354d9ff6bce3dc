package dev.antiphon.codec2wav.vocoder;

import dev.antiphon.codec2wav.vocoder.HifiGan.Layer;
import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Epilogue;
import dev.antiphon.engine.HostMatrix;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.Taps;
import dev.antiphon.engine.Weights;
import dev.antiphon.models.onnx.OnnxGraph;

/**
 * A layer on a back end.
 *
 * @param taps as if input and output both began at step 0
 * @param biased adds the layer's bias, if it has one
 */
record Convolution(Weights weights, Taps taps, Epilogue biased) {
    static Convolution plain(Backend backend, OnnxGraph graph, Layer layer) {
        return new Convolution(
                backend.weights(graph.matrix(layer.weights()).tapMajor(layer.kernel()), Precision.FLOAT),
                new Taps(layer.kernel(), 1, layer.dilation(), layer.padding()),
                bias(backend, graph, layer));
    }

    /**
     * A transposed convolution as a plain one. Input row {@code t} adds kernel element {@code k} to output row {@code t
     * · stride + k}, so each group of {@code stride} output rows, laid side by side, is a convolution of the input row
     * with that number and the few before it.
     */
    static Convolution transposed(Backend backend, OnnxGraph graph, Layer layer) {
        int[] shape = graph.shape(layer.weights());
        int inputs = shape[0];
        int outputs = shape[1];
        int taps = layer.taps();
        float[] from = graph.matrix(layer.weights()).toArray(); // [inputs × outputs × kernel]
        float[] to = new float[layer.stride() * outputs * taps * inputs]; // [stride × outputs × taps × inputs]
        for (int i = 0; i < from.length; i++) {
            int k = i % layer.kernel();
            int output = i / layer.kernel() % outputs;
            int input = i / layer.kernel() / outputs;
            int tap = taps - 1 - k / layer.stride();
            to[((k % layer.stride() * outputs + output) * taps + tap) * inputs + input] = from[i];
        }
        return new Convolution(
                backend.weights(HostMatrix.of(layer.stride() * outputs, taps * inputs, to), Precision.FLOAT),
                new Taps(taps, 1, 1, taps - 1),
                bias(backend, graph, layer));
    }

    /** {@code x} must hold every step of the phrase that {@code out} depends on, since the rest count as zeros. */
    void apply(Backend backend, Signal x, Epilogue epilogue, Signal out) {
        Taps shifted = new Taps(taps.count(), 1, taps.dilation(), taps.padding() + x.start() - out.start());
        // A pointwise product takes exactly its own rows.
        Signal read = shifted.equals(Taps.POINTWISE) ? x.part(out.range()) : x;
        backend.convolve(read.rows(), weights, shifted, epilogue, out.rows());
    }

    /** Repeated for each row of a group. */
    private static Epilogue bias(Backend backend, OnnxGraph graph, Layer layer) {
        if (layer.bias().isEmpty()) {
            return Epilogue.NONE;
        }
        float[] once = graph.matrix(layer.bias().get()).toArray();
        float[] repeated = new float[layer.stride() * once.length];
        for (int i = 0; i < repeated.length; i++) {
            repeated[i] = once[i % once.length];
        }
        return Epilogue.biased(backend.constant(HostMatrix.of(1, repeated.length, repeated)));
    }
}
