package dev.antiphon.engine;

import org.jspecify.annotations.Nullable;

/**
 * What follows a product before it is stored: {@code activation(product + bias) + residual}.
 *
 * @param bias [1 × outputs]
 * @param residual shaped like the output, and may be the output itself
 */
public record Epilogue(
        @Nullable Tensor bias,
        Activation activation,
        @Nullable Tensor residual) {
    public static final Epilogue NONE = new Epilogue(null, Activation.NONE, null);

    public enum Activation {
        NONE,
        /** The exact form, by the error function. */
        GELU,
        /** The approximation by tanh, with which SigLIP was trained. */
        GELU_TANH,
        TANH
    }

    public static Epilogue biased(@Nullable Tensor bias) {
        return new Epilogue(bias, Activation.NONE, null);
    }

    public Epilogue then(Activation next) {
        return new Epilogue(bias, next, residual);
    }

    public Epilogue plus(Tensor added) {
        return new Epilogue(bias, activation, added);
    }
}
