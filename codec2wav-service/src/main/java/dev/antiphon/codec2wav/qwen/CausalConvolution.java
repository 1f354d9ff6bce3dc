package dev.antiphon.codec2wav.qwen;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Tensor;

/** A convolution that looks only backwards, into earlier passes too. */
record CausalConvolution(Linear product, Memory memory, int dilation) {
    static CausalConvolution load(Loader loader, String name, int outputs, int inputs, int taps, int dilation) {
        return new CausalConvolution(
                loader.convolution(name, outputs, inputs, taps),
                loader.memory((taps - 1) * dilation, inputs),
                dilation);
    }

    /** Returns the result, which lies at the start of {@code buffer}. That may hold {@code x}, but {@code spare} not. */
    Tensor apply(Backend backend, Tensor frames, Tensor x, Tensor spare, Tensor buffer) {
        Tensor taps = spare.reshape(x.rows(), product.weights().inputs());
        backend.unfold(x, memory.of(frames), dilation, taps);
        return product.apply(backend, taps, buffer);
    }
}
