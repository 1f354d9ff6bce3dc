package dev.antiphon.engine;

import org.jspecify.annotations.Nullable;

/**
 * Runs of operations that a transformer layer repeats. This class spells them out, and so is their reference. A back end
 * on which every operation has a fixed cost overrides them with one kernel each, and may then leave scratch untouched.
 */
public class Fusions {
    /** RMS normalisation; {@code gain} is [1 × the normalised width]. */
    public record Norm(Tensor gain, float epsilon) {}

    /** Each serves all the heads of its kind. */
    public record HeadNorms(Norm query, Norm key) {}

    /** {@code bias} is [1 × outputs]. */
    public record Projection(Weights weights, @Nullable Tensor bias) {}

    private final Backend backend;

    public Fusions(Backend backend) {
        this.backend = backend;
    }

    /** {@code out = projection(norm(x))}. The scratch is shaped like {@code x}. */
    public void normedLinear(Tensor x, Norm norm, Projection projection, Tensor scratch, Tensor out) {
        backend.rmsNorm(x, norm.gain(), norm.epsilon(), scratch);
        backend.linear(scratch, projection.weights(), Epilogue.biased(projection.bias()), out);
    }

    /** {@code out = swiGlu(gateAndUp(norm(x)))}. {@code wideScratch} is twice as wide as {@code out}. */
    public void normedSwiGlu(
            Tensor x, Norm norm, Projection gateAndUp, Tensor scratch, Tensor wideScratch, Tensor out) {
        normedLinear(x, norm, gateAndUp, scratch, wideScratch);
        backend.swiGlu(wideScratch, out);
    }

    /**
     * Normalises and rotates the queries in place, does the same to the keys, and stores keys and values in the cache.
     *
     * @param heads each row's queries, keys and values side by side. Only the queries are meaningful afterwards.
     */
    public void rotateAndStore(Tensor heads, @Nullable HeadNorms norms, Tensor angles, KvRows rows, KvCache cache) {
        int size = cache.headSize();
        int kvWidth = cache.heads() * size;
        int queryWidth = heads.cols() - 2 * kvWidth;
        if (norms != null) {
            for (int column = 0; column < queryWidth + kvWidth; column += size) {
                Norm norm = column < queryWidth ? norms.query() : norms.key();
                Tensor head = heads.colRange(column, size);
                backend.rmsNorm(head, norm.gain(), norm.epsilon(), head);
            }
        }
        backend.rotate(heads.colRange(0, queryWidth + kvWidth), angles, rows.positions());
        backend.store(heads.colRange(queryWidth, kvWidth), heads.colRange(queryWidth + kvWidth, kvWidth), rows, cache);
    }
}
