package dev.antiphon.engine.layers;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Epilogue;
import dev.antiphon.engine.Fusions;
import dev.antiphon.engine.Fusions.Projection;
import dev.antiphon.engine.KvCache;
import dev.antiphon.engine.KvRows;
import dev.antiphon.engine.KvType;
import dev.antiphon.engine.Tensor;
import dev.antiphon.engine.Weights;
import dev.antiphon.engine.layers.StackWeights.Layer;
import java.util.List;
import java.util.stream.Stream;

/**
 * The layers of Llama and Qwen, with their paged keys and values, over a batch of rows from any number of sequences. It
 * allocates only when it is made.
 */
public final class DecoderStack {
    /**
     * What it allocates for.
     *
     * @param rows the most in one pass
     * @param positions the most in one sequence
     */
    public record Room(int rows, int pages, int positions, KvType kvType) {}

    private final Backend backend;
    private final Fusions fusions;
    private final StackWeights weights;
    private final List<KvCache> caches;
    private final Tensor angles;

    // Each is [room.rows × its width].
    private final Tensor normed;
    private final Tensor queryKeyValue;
    private final Tensor attended;
    private final Tensor gateAndUp;
    private final Tensor gated;

    public DecoderStack(Backend backend, StackWeights weights, Room room) {
        this.backend = backend;
        this.weights = weights;
        fusions = backend.fusions();
        StackShape shape = weights.shape();
        caches = Stream.generate(() -> backend.kvCache(room.pages(), shape.kvHeads(), shape.headSize(), room.kvType()))
                .limit(shape.layers())
                .toList();
        angles = backend.constant(shape.rotary().angles(room.positions(), shape.headSize()));
        normed = backend.floats(room.rows(), shape.width());
        queryKeyValue = backend.floats(room.rows(), shape.queryWidth() + 2 * shape.kvWidth());
        attended = backend.floats(room.rows(), shape.queryWidth());
        gateAndUp = backend.floats(room.rows(), 2 * shape.feedForward());
        gated = backend.floats(room.rows(), shape.feedForward());
    }

    /** Adds the embeddings {@code x} to their sequences, and leaves the last layer's output in their place. */
    public void forward(Tensor x, KvRows rows) {
        for (int i = 0; i < caches.size(); i++) {
            attend(weights.layers().get(i), caches.get(i), rows, x);
            feedForward(weights.layers().get(i), x);
        }
    }

    /** The final norm, of rows that {@link #forward} has left. */
    public void normalise(Tensor x, Tensor out) {
        backend.rmsNorm(x, weights.finalNorm().gain(), weights.finalNorm().epsilon(), out);
    }

    /** The final norm and then {@code head}. */
    public void predict(Tensor x, Weights head, Tensor logits) {
        fusions.normedLinear(x, weights.finalNorm(), new Projection(head, null), normed.firstRows(x.rows()), logits);
    }

    public void copyPage(int from, int to) {
        caches.forEach(cache -> backend.copyPage(cache, from, to));
    }

    private void attend(Layer layer, KvCache cache, KvRows rows, Tensor x) {
        int count = x.rows();
        Tensor heads = queryKeyValue.firstRows(count);
        fusions.normedLinear(x, layer.attentionNorm(), layer.queryKeyValue(), normed.firstRows(count), heads);
        fusions.rotateAndStore(heads, layer.headNorms(), angles, rows, cache);
        backend.attend(heads.colRange(0, attended.cols()), rows, cache, attended.firstRows(count));
        projectAndAdd(attended.firstRows(count), layer.attentionOut(), x);
    }

    private void feedForward(Layer layer, Tensor x) {
        int count = x.rows();
        fusions.normedSwiGlu(
                x,
                layer.feedForwardNorm(),
                layer.gateAndUp(),
                normed.firstRows(count),
                gateAndUp.firstRows(count),
                gated.firstRows(count));
        projectAndAdd(gated.firstRows(count), layer.down(), x);
    }

    private void projectAndAdd(Tensor from, Projection projection, Tensor x) {
        backend.linear(
                from, projection.weights(), Epilogue.biased(projection.bias()).plus(x), x);
    }
}
