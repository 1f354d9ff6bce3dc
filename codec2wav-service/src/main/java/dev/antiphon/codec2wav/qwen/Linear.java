package dev.antiphon.codec2wav.qwen;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Epilogue;
import dev.antiphon.engine.Fusions;
import dev.antiphon.engine.Tensor;
import dev.antiphon.engine.Weights;

/** A product and its bias. */
record Linear(Weights weights, Epilogue epilogue) {
    Linear then(Epilogue.Activation activation) {
        return new Linear(weights, epilogue.then(activation));
    }

    /** For a fused operation, which has no activation. */
    Fusions.Projection projection() {
        return new Fusions.Projection(weights, epilogue.bias());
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
