package dev.antiphon.thinker.generation;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.KvRows;
import dev.antiphon.engine.Tensor;
import dev.antiphon.engine.layers.DecoderStack;
import java.util.function.Consumer;

/**
 * The forward pass of each {@link Architecture}, over a batch of tokens from any number of sequences. It allocates only
 * when it is made.
 */
final class Llama {
    private final Backend backend;
    private final LlamaWeights weights;
    private final DecoderStack stack;

    /** [capacity.stepTokens × width]. */
    private final Tensor hidden;

    /** [capacity.sequences × width]: the rows whose logits are wanted. */
    private final Tensor wanted;

    /** [capacity.sequences × vocabulary]. */
    private final Tensor logits;

    Llama(Backend backend, LlamaConfig config, LlamaWeights weights, Capacity capacity) {
        this.backend = backend;
        this.weights = weights;
        stack = new DecoderStack(backend, weights.stack(), capacity.room(backend));
        hidden = backend.floats(capacity.stepTokens(), config.width());
        wanted = backend.floats(capacity.sequences(), config.width());
        logits = backend.floats(capacity.sequences(), config.vocabulary());
    }

    /**
     * Adds {@code tokens} to their sequences, and returns the logits that follow each of {@code wantedRows}.
     *
     * @param pictures is given the tokens' embeddings, to write its own over some of them
     */
    Tensor forward(Tensor tokens, KvRows rows, Tensor wantedRows, Consumer<Tensor> pictures) {
        Tensor x = hidden.firstRows(rows.count());
        backend.embed(weights.embedding(), tokens, x);
        pictures.accept(x);
        stack.forward(x, rows);
        int count = wantedRows.rows();
        backend.gather(x, wantedRows, wanted.firstRows(count));
        stack.predict(wanted.firstRows(count), weights.head(), logits.firstRows(count));
        return logits.firstRows(count);
    }

    /** Its first rows hold what the last {@link #forward} returned. */
    Tensor logits() {
        return logits;
    }

    void copyPage(int from, int to) {
        stack.copyPage(from, to);
    }
}
