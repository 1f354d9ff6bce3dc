package dev.antiphon.talker.qwen;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.KvCache;
import dev.antiphon.engine.KvRows;
import dev.antiphon.engine.KvType;
import dev.antiphon.engine.Tensor;
import dev.antiphon.engine.layers.DecoderStack;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Draws a frame's later codes. Its sequence starts anew in each frame: the talker's output, then one code after
 * another. So row {@code r} of a batch always has page {@code r}, and every position is known beforehand.
 */
final class Predictor {
    private final Backend backend;
    private final QwenConfig config;
    private final QwenWeights weights;
    private final DecoderStack stack;

    /** Of the first pass, which takes two positions of each row. */
    private final KvRows opening;

    /** Of each later pass, by its position. */
    private final List<KvRows> following;

    /** [2 · rows × the talker's width]. */
    private final Tensor inputs;

    /** [2 · rows × the predictor's width]. */
    private final Tensor narrowed;

    Predictor(Backend backend, QwenConfig config, QwenWeights weights, int rows, KvType kvType) {
        this.backend = backend;
        this.config = config;
        this.weights = weights;
        stack = new DecoderStack(
                backend, weights.predictor(), new DecoderStack.Room(2 * rows, rows, KvCache.PAGE_TOKENS, kvType));
        Tensor own = column(rows, r -> r);
        opening = new KvRows(
                column(2 * rows, r -> r / 2), column(2 * rows, r -> r % 2), column(2 * rows, r -> r % 2 + 1), own);
        following = IntStream.range(0, config.codebooks())
                .mapToObj(
                        position -> new KvRows(own, column(rows, _ -> position), column(rows, _ -> position + 1), own))
                .toList();
        inputs = backend.floats(2 * rows, config.talker().width());
        narrowed = backend.floats(2 * rows, config.predictor().width());
    }

    /** Where the talker leaves its normalised output for {@link #draw}. */
    Tensor talkerOutput(int rows) {
        return ofPairs(inputs.firstRows(2 * rows), 0);
    }

    /**
     * @param codes [rows × codebooks], of which the first column is drawn already
     * @param keys shaped like {@code codes}
     * @param logits gets those of each later codebook, side by side
     */
    void draw(Tensor codes, Tensor keys, Tensor logits) {
        int rows = codes.rows();
        for (int codebook = 1; codebook < config.codebooks(); codebook++) {
            Tensor previous = codes.colRange(codebook - 1, 1);
            Tensor output;
            if (codebook == 1) {
                backend.embed(weights.codeEmbeddings(), previous, ofPairs(inputs.firstRows(2 * rows), 1));
                output = ofPairs(forward(opening.firstRows(2 * rows)), 1);
            } else {
                backend.embed(weights.codeEmbeddings(), previous, inputs.firstRows(rows));
                output = forward(following.get(codebook).firstRows(rows));
            }
            Tensor own = logits.colRange((codebook - 1) * config.codes(), config.codes());
            stack.predict(output, weights.laterHeads().get(codebook - 1), own);
            backend.drawCode(
                    own,
                    config.laterDraws(),
                    keys.colRange(codebook, 1),
                    null,
                    config.firstRow(codebook),
                    codes.colRange(codebook, 1));
        }
    }

    private Tensor forward(KvRows rows) {
        Tensor x = inputs.firstRows(rows.count());
        if (weights.narrowing() != null) {
            weights.narrowing().apply(backend, x, narrowed.firstRows(rows.count()));
            x = narrowed.firstRows(rows.count());
        }
        stack.forward(x, rows);
        return x;
    }

    /** The first or the second row of each pair. */
    private static Tensor ofPairs(Tensor rows, int which) {
        return rows.reshape(rows.rows() / 2, 2 * rows.cols()).colRange(which * rows.cols(), rows.cols());
    }

    private Tensor column(int rows, IntUnaryOperator value) {
        Tensor tensor = backend.ints(rows, 1);
        backend.write(IntStream.range(0, rows).map(value).toArray(), tensor);
        return tensor;
    }
}
