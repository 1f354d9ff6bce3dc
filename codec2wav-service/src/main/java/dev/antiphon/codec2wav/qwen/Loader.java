package dev.antiphon.codec2wav.qwen;

import dev.antiphon.codec2wav.vocoder.Transposed;
import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Epilogue;
import dev.antiphon.engine.HostMatrix;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.Tensor;
import dev.antiphon.models.Checkpoint;
import dev.antiphon.models.ModelException;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Puts the decoder's weights on a back end, once their shapes have been held to the config.
 *
 * @param slots how many streams a layer keeps a past for
 */
record Loader(Checkpoint checkpoint, String model, Backend backend, int slots) {
    private static final String DECODER = "decoder.";

    HostMatrix matrix(String name, int... shape) {
        int[] stored = checkpoint.shape(DECODER + name);
        if (!Arrays.equals(stored, shape)) {
            throw new ModelException("%s%s in the codec of %s has the shape %s, but its config gives %s"
                    .formatted(DECODER, name, model, Arrays.toString(stored), Arrays.toString(shape)));
        }
        return checkpoint.matrix(DECODER + name);
    }

    Tensor vector(String name, int size) {
        return backend.constant(matrix(name, size));
    }

    Tensor vector(String name, int size, DoubleUnaryOperator change) {
        float[] values = matrix(name, size).toArray();
        for (int i = 0; i < size; i++) {
            values[i] = (float) change.applyAsDouble(values[i]);
        }
        return backend.constant(HostMatrix.of(1, size, values));
    }

    Linear product(HostMatrix weights, @Nullable HostMatrix bias) {
        return new Linear(
                backend.weights(weights, Precision.FLOAT),
                Epilogue.biased(bias == null ? null : backend.constant(bias)));
    }

    Linear linear(String name, int outputs, int inputs) {
        return product(matrix(name + ".weight", outputs, inputs), matrix(name + ".bias", outputs));
    }

    /** With the learnt factor that follows each output folded in. */
    Linear scaledLinear(String name, boolean biased, String scale, int outputs, int inputs) {
        float[] factors = matrix(scale, outputs).toArray();
        return product(
                scaled(matrix(name + ".weight", outputs, inputs), factors),
                biased ? scaled(matrix(name + ".bias", outputs), factors) : null);
    }

    Linear convolution(String name, int outputs, int inputs, int taps) {
        return product(
                matrix(name + ".conv.weight", outputs, inputs, taps).tapMajor(taps),
                matrix(name + ".conv.bias", outputs));
    }

    /** Makes {@code stride} output rows side by side. */
    Linear transposed(String name, int outputs, int inputs, int kernel, int stride) {
        return product(
                Transposed.weights(matrix(name + ".conv.weight", inputs, outputs, kernel), kernel, stride),
                Transposed.bias(matrix(name + ".conv.bias", outputs), stride));
    }

    Memory memory(int reach, int cols) {
        return new Memory(backend.floats(Math.multiplyExact(slots, reach), cols), reach);
    }

    /** Each factor stands for an equal run of the values: a row of a matrix, or an element of a vector. */
    static HostMatrix scaled(HostMatrix matrix, float[] factors) {
        float[] values = matrix.toArray();
        int run = values.length / factors.length;
        for (int i = 0; i < values.length; i++) {
            values[i] *= factors[i / run];
        }
        return HostMatrix.of(matrix.rows(), matrix.cols(), values);
    }
}
