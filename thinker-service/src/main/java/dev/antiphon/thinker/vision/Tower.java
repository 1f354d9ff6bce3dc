package dev.antiphon.thinker.vision;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Epilogue;
import dev.antiphon.engine.Epilogue.Activation;
import dev.antiphon.engine.KvCache;
import dev.antiphon.engine.KvRows;
import dev.antiphon.engine.Tensor;
import dev.antiphon.thinker.vision.TowerWeights.Layer;
import dev.antiphon.thinker.vision.TowerWeights.Norm;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** SigLIP's encoder and the connector after it, a tile at a time. It takes device memory only when it is made. */
final class Tower {
    private final Backend backend;
    private final TowerConfig config;
    private final TowerWeights weights;
    private final Processor processor;
    private final KvCache cache;
    private final KvRows rows;

    // Each has a row for each patch. The wide one holds in turn the pixels, the heads and the feed-forward's middle.
    private final Tensor stream;
    private final Tensor narrow;
    private final Tensor wide;

    private final float[] pixels;

    /** [tokensPerTile × textWidth]. */
    private final Tensor embeddings;

    Tower(Backend backend, TowerConfig config, TowerWeights weights, Processor processor) {
        this.backend = backend;
        this.config = config;
        this.weights = weights;
        this.processor = processor;
        int patches = config.patches();
        int pages = KvCache.pagesFor(patches);
        cache = backend.kvCache(pages, config.heads(), config.width() / config.heads());
        rows = new KvRows(
                backend.ints(patches, 1),
                column(IntStream.range(0, patches)),
                column(IntStream.generate(() -> patches).limit(patches)),
                column(IntStream.range(0, pages)).reshape(1, pages));
        stream = backend.floats(patches, config.width());
        narrow = backend.floats(patches, config.width());
        wide = backend.floats(
                patches, Math.max(config.patchInputs(), Math.max(3 * config.width(), config.feedForward())));
        pixels = new float[patches * config.patchInputs()];
        embeddings = backend.floats(config.tokensPerTile(), config.textWidth());
    }

    /**
     * Returns the tile's rows of the prompt, one after another.
     *
     * @param jobs runs each part of the work, and returns when that is done
     */
    float[] encode(Raster tile, Consumer<Runnable> jobs) {
        jobs.accept(() -> embed(tile));
        for (Layer layer : weights.layers()) {
            jobs.accept(() -> attend(layer));
            jobs.accept(() -> feedForward(layer));
        }
        float[] result = new float[(int) embeddings.size()];
        jobs.accept(() -> {
            normalise(weights.finalNorm());
            Tensor blocks = narrow.reshape(config.tokensPerTile(), config.blockPatches() * config.width());
            backend.linear(blocks, weights.connector(), Epilogue.NONE, embeddings);
            backend.read(embeddings, result);
        });
        return result;
    }

    private void embed(Raster tile) {
        int side = config.patchSide();
        for (int row = 0; row < config.patches(); row++) {
            int patch = config.patchIn(row);
            int corner = patch / config.patchesAcross() * side * tile.rowBytes()
                    + patch % config.patchesAcross() * side * Raster.CHANNELS;
            unfold(tile, corner, row * config.patchInputs());
        }
        Tensor patches = wide(config.patchInputs());
        backend.write(pixels, patches);
        backend.linear(
                patches, weights.patches().weights(), weights.patches().bias().plus(weights.positions()), stream);
    }

    /** In the order of a convolution's weights: by channel, then row, then column. */
    private void unfold(Raster tile, int corner, int start) {
        int to = start;
        for (int channel = 0; channel < Raster.CHANNELS; channel++) {
            for (int y = 0; y < config.patchSide(); y++) {
                int from = corner + y * tile.rowBytes() + channel;
                for (int x = 0; x < config.patchSide(); x++) {
                    pixels[to++] = processor.input(channel, tile.rgb()[from + x * Raster.CHANNELS]);
                }
            }
        }
    }

    private void attend(Layer layer) {
        int width = config.width();
        Tensor heads = wide(3 * width);
        normalise(layer.attentionNorm());
        backend.linear(
                narrow, layer.queryKeyValue().weights(), layer.queryKeyValue().bias(), heads);
        backend.store(heads.colRange(width, width), heads.colRange(2 * width, width), rows, cache);
        backend.attend(heads.colRange(0, width), rows, cache, narrow);
        backend.linear(
                narrow,
                layer.attentionOut().weights(),
                layer.attentionOut().bias().plus(stream),
                stream);
    }

    private void feedForward(Layer layer) {
        Tensor middle = wide(config.feedForward());
        normalise(layer.feedForwardNorm());
        backend.linear(narrow, layer.up().weights(), layer.up().bias().then(Activation.GELU_TANH), middle);
        backend.linear(middle, layer.down().weights(), layer.down().bias().plus(stream), stream);
    }

    private void normalise(Norm norm) {
        backend.layerNorm(stream, norm.gain(), norm.bias(), config.normEpsilon(), narrow);
    }

    private Tensor wide(int cols) {
        return wide.reshape(config.patches(), cols);
    }

    private Tensor column(IntStream values) {
        int[] cells = values.toArray();
        Tensor column = backend.ints(cells.length, 1);
        backend.write(cells, column);
        return column;
    }
}
