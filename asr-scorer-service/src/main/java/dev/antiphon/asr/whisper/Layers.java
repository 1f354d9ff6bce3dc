package dev.antiphon.asr.whisper;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Epilogue;
import dev.antiphon.engine.KvCache;
import dev.antiphon.engine.KvRows;
import dev.antiphon.engine.Tensor;
import dev.antiphon.engine.Weights;

/** The parts that the encoder and the decoder share. They hold weights only, so any back end of a device may run them. */
final class Layers {
    private static final float NORM_EPSILON = 1e-5f;

    private Layers() {}

    /**
     * What a stack works in.
     *
     * @param stream the residual stream, [rows × width]
     * @param narrow scratch of the same shape
     * @param wide dense scratch, with room for any product of these rows
     */
    record Activations(Backend backend, Tensor stream, Tensor narrow, Tensor wide) {
        Activations(Backend backend, int rows, int width, int innerWidth) {
            this(
                    backend,
                    backend.floats(rows, width),
                    backend.floats(rows, width),
                    backend.floats(rows, Math.max(innerWidth, 3 * width)));
        }

        Activations firstRows(int count) {
            return new Activations(backend, stream.firstRows(count), narrow.firstRows(count), wide);
        }
    }

    record Norm(Tensor gain, Tensor bias) {
        /** From the stream to the narrow scratch. */
        void apply(Activations in) {
            in.backend().layerNorm(in.stream(), gain, bias, NORM_EPSILON, in.narrow());
        }
    }

    record Linear(Weights weights, Epilogue epilogue) {
        /** From the narrow scratch to the wide. */
        Tensor project(Activations in) {
            Tensor out = in.wide().reshape(in.stream().rows(), weights.outputs());
            in.backend().linear(in.narrow(), weights, epilogue, out);
            return out;
        }

        void addToStream(Tensor x, Activations in) {
            in.backend().linear(x, weights, epilogue.plus(in.stream()), in.stream());
        }
    }

    /** {@code input} makes the queries, followed by keys and values where the rows attend to each other. */
    record Attention(Norm norm, Linear input, Linear output) {
        void apply(Activations in, KvRows rows, KvCache cache) {
            int width = in.stream().cols();
            norm.apply(in);
            Tensor projected = input.project(in);
            if (projected.cols() > width) {
                in.backend().store(projected.colRange(width, width), projected.colRange(2 * width, width), rows, cache);
            }
            in.backend().attend(projected.colRange(0, width), rows, cache, in.narrow());
            output.addToStream(in.narrow(), in);
        }
    }

    record FeedForward(Norm norm, Linear up, Linear down) {
        void apply(Activations in) {
            norm.apply(in);
            down.addToStream(up.project(in), in);
        }
    }
}
