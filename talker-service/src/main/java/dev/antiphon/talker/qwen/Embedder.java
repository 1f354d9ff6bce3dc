package dev.antiphon.talker.qwen;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.HostMatrix;
import dev.antiphon.engine.Tensor;
import java.util.Arrays;

/** Makes the talker's input at each position: a text token's projected embedding, plus those of some codes. */
final class Embedder {
    private final Backend backend;
    private final QwenWeights weights;
    private final Tensor text;
    private final Tensor activated;

    /** The right half holds ones, which makes SwiGLU the plain SiLU of the left. */
    private final Tensor gateAndOnes;

    Embedder(Backend backend, QwenWeights weights, int rows) {
        this.backend = backend;
        this.weights = weights;
        int width = weights.textEmbeddings().inputs();
        text = backend.floats(rows, width);
        activated = backend.floats(rows, width);
        float[] ones = new float[rows * 2 * width];
        Arrays.fill(ones, 1);
        gateAndOnes = backend.constant(HostMatrix.of(rows, 2 * width, ones));
    }

    /** {@code tokens} is [rows × 1], and {@code codes} [rows × codebooks]. */
    void embed(Tensor tokens, Tensor codes, Tensor out) {
        int rows = out.rows();
        backend.embed(weights.textEmbeddings(), tokens, text.firstRows(rows));
        weights.textIn()
                .apply(
                        backend,
                        text.firstRows(rows),
                        gateAndOnes.firstRows(rows).colRange(0, text.cols()));
        backend.swiGlu(gateAndOnes.firstRows(rows), activated.firstRows(rows));
        weights.textOut().apply(backend, activated.firstRows(rows), out);
        backend.addEmbeddings(weights.codeEmbeddings(), codes, out);
    }
}
