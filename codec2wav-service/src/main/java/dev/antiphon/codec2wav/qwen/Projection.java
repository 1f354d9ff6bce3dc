package dev.antiphon.codec2wav.qwen;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Epilogue;
import dev.antiphon.engine.Tensor;
import dev.antiphon.engine.Weights;

/** A product and its bias. */
record Projection(Weights weights, Epilogue epilogue) {
    Projection then(Epilogue.Activation activation) {
        return new Projection(weights, epilogue.then(activation));
    }

    /** Returns the result, which lies at the start of {@code buffer}. */
    Tensor apply(Backend backend, Tensor x, Tensor buffer) {
        Tensor out = buffer.reshape(x.rows(), weights.outputs());
        backend.linear(x, weights, epilogue, out);
        return out;
    }

    /** {@code out} may be {@code residual}. */
    void applyAndAdd(Backend backend, Tensor x, Tensor residual, Tensor out) {
        backend.linear(x, weights, epilogue.plus(residual), out);
    }
}
