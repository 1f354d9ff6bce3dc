package dev.antiphon.thinker.generation;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Epilogue;
import dev.antiphon.engine.KvCache;
import dev.antiphon.engine.KvRows;
import dev.antiphon.engine.Tensor;
import dev.antiphon.thinker.generation.LlamaWeights.HeadNorms;
import dev.antiphon.thinker.generation.LlamaWeights.Layer;
import dev.antiphon.thinker.generation.LlamaWeights.Projection;
import java.util.List;
import java.util.stream.Stream;

/**
 * The forward pass of each {@link Architecture}, over a batch of tokens from any number of sequences. It allocates only
 * when it is made.
 */
final class Llama {
    private final Backend backend;
    private final LlamaConfig config;
    private final LlamaWeights weights;
    private final List<KvCache> caches;
    private final Tensor angles;

    // Each is [capacity.stepTokens × its width].
    private final Tensor hidden;
    private final Tensor normed;
    private final Tensor queryKeyValue;
    private final Tensor attended;
    private final Tensor gateAndUp;
    private final Tensor gated;

    // Shaped as queryKeyValue, and with no rows unless the model normalises its heads.
    private final Tensor normedQueries;
    private final Tensor normedKeys;

    /** [capacity.sequences × vocabulary]. */
    private final Tensor logits;

    Llama(Backend backend, LlamaConfig config, LlamaWeights weights, Capacity capacity) {
        this.backend = backend;
        this.config = config;
        this.weights = weights;
        caches = Stream.generate(() -> backend.kvCache(capacity.pages(), config.kvHeads(), config.headSize()))
                .limit(config.layers())
                .toList();
        angles = backend.constant(config.rotary().angles(capacity.context(), config.headSize()));
        int rows = capacity.stepTokens();
        hidden = backend.floats(rows, config.width());
        normed = backend.floats(rows, config.width());
        queryKeyValue = backend.floats(rows, config.queryWidth() + 2 * config.kvWidth());
        normedQueries =
                config.normalisesHeads() ? backend.floats(rows, queryKeyValue.cols()) : queryKeyValue.firstRows(0);
        normedKeys = config.normalisesHeads() ? backend.floats(rows, queryKeyValue.cols()) : queryKeyValue.firstRows(0);
        attended = backend.floats(rows, config.queryWidth());
        gateAndUp = backend.floats(rows, 2 * config.feedForward());
        gated = backend.floats(rows, config.feedForward());
        logits = backend.floats(capacity.sequences(), config.vocabulary());
    }

    /** Adds {@code tokens} to their sequences, and returns the logits that follow each of {@code wantedRows}. */
    Tensor forward(Tensor tokens, KvRows rows, Tensor wantedRows) {
        Tensor x = hidden.firstRows(rows.count());
        backend.embed(weights.embedding(), tokens, x);
        for (int i = 0; i < config.layers(); i++) {
            attend(weights.layers().get(i), caches.get(i), rows, x);
            feedForward(weights.layers().get(i), x);
        }
        int wanted = wantedRows.rows();
        backend.gather(x, wantedRows, normed.firstRows(wanted));
        backend.rmsNorm(normed.firstRows(wanted), weights.finalNorm(), config.normEpsilon(), hidden.firstRows(wanted));
        backend.linear(hidden.firstRows(wanted), weights.head(), Epilogue.NONE, logits.firstRows(wanted));
        return logits.firstRows(wanted);
    }

    /** Its first rows hold what the last {@link #forward} returned. */
    Tensor logits() {
        return logits;
    }

    void copyPage(int from, int to) {
        caches.forEach(cache -> backend.copyPage(cache, from, to));
    }

    private void attend(Layer layer, KvCache cache, KvRows rows, Tensor x) {
        int count = x.rows();
        int queryWidth = config.queryWidth();
        int kvWidth = config.kvWidth();
        Tensor qkv = queryKeyValue.firstRows(count);
        project(x, layer.attentionNorm(), layer.queryKeyValue(), qkv);
        Tensor queries = qkv.colRange(0, queryWidth);
        Tensor keys = qkv.colRange(queryWidth, kvWidth);
        HeadNorms norms = layer.headNorms();
        if (norms == null) {
            backend.rotate(qkv.colRange(0, queryWidth + kvWidth), angles, rows.positions());
        } else {
            queries = normaliseHeads(qkv, norms.query(), normedQueries).colRange(0, queryWidth);
            keys = normaliseHeads(qkv, norms.key(), normedKeys).colRange(queryWidth, kvWidth);
            backend.rotate(queries, angles, rows.positions());
            backend.rotate(keys, angles, rows.positions());
        }
        backend.store(keys, qkv.colRange(queryWidth + kvWidth, kvWidth), rows, cache);
        backend.attend(queries, rows, cache, attended.firstRows(count));
        projectAndAdd(attended.firstRows(count), layer.attentionOut(), x);
    }

    /**
     * Only whole rows can be viewed as one head a row, so this takes every head and the caller picks its own. The others
     * cost little beside the projection that made them.
     */
    private Tensor normaliseHeads(Tensor qkv, Tensor gain, Tensor out) {
        int size = config.headSize();
        int heads = qkv.rows() * (qkv.cols() / size);
        backend.rmsNorm(qkv.reshape(heads, size), gain, config.normEpsilon(), out.reshape(heads, size));
        return out.firstRows(qkv.rows());
    }

    private void feedForward(Layer layer, Tensor x) {
        int count = x.rows();
        project(x, layer.feedForwardNorm(), layer.gateAndUp(), gateAndUp.firstRows(count));
        backend.swiGlu(gateAndUp.firstRows(count), gated.firstRows(count));
        projectAndAdd(gated.firstRows(count), layer.down(), x);
    }

    private void project(Tensor x, Tensor norm, Projection projection, Tensor out) {
        backend.rmsNorm(x, norm, config.normEpsilon(), normed.firstRows(x.rows()));
        backend.linear(normed.firstRows(x.rows()), projection.weights(), projection.bias(), out);
    }

    private void projectAndAdd(Tensor from, Projection projection, Tensor x) {
        backend.linear(from, projection.weights(), projection.bias().plus(x), x);
    }
}
