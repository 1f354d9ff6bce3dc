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

    /** Each output row is {@code stride} steps side by side. */
    static Convolution transposed(Backend backend, OnnxGraph graph, Layer layer) {
        int taps = layer.taps();
        HostMatrix weights = Transposed.weights(graph.matrix(layer.weights()), layer.kernel(), layer.stride());
        return new Convolution(
                backend.weights(weights, Precision.FLOAT), new Taps(taps, 1, 1, taps - 1), bias(backend, graph, layer));
    }

    /** {@code x} must hold every step of the phrase that {@code out} depends on, since the rest count as zeros. */
    void apply(Backend backend, Signal x, Epilogue epilogue, Signal out) {
        Taps shifted = new Taps(taps.count(), 1, taps.dilation(), taps.padding() + x.start() - out.start());
        // A pointwise product takes exactly its own rows.
        Signal read = shifted.equals(Taps.POINTWISE) ? x.part(out.range()) : x;
        backend.convolve(read.rows(), weights, shifted, epilogue, out.rows());
    }

    private static Epilogue bias(Backend backend, OnnxGraph graph, Layer layer) {
        if (layer.bias().isEmpty()) {
            return Epilogue.NONE;
        }
        return Epilogue.biased(
                backend.constant(Transposed.bias(graph.matrix(layer.bias().get()), layer.stride())));
    }
}
