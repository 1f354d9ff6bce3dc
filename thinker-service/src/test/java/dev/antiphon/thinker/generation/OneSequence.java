package dev.antiphon.thinker.generation;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.KvCache;
import dev.antiphon.engine.KvRows;
import dev.antiphon.engine.KvType;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.Tensor;
import dev.antiphon.models.Checkpoint;
import dev.antiphon.models.ModelFiles;
import dev.antiphon.thinker.vision.PictureRows;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A model's logits along one sequence, with no scheduler. Its pages are out of order. */
final class OneSequence {
    static final int STEP_TOKENS = 128;

    PictureRows pictures = PictureRows.NONE;

    private final Backend backend;
    private final Llama model;
    private final int vocabulary;
    private final Tensor pageTable;

    /** {@code context} is the most tokens in the sequence. */
    OneSequence(Backend backend, ModelFiles files, Precision precision, int context) {
        this(backend, files, precision, backend.widestKvType(), context);
    }

    OneSequence(Backend backend, ModelFiles files, Precision precision, KvType kvType, int context) {
        this.backend = backend;
        LlamaConfig config = LlamaConfig.read(files);
        vocabulary = config.vocabulary();
        int pages = KvCache.pagesFor(context);
        try (Checkpoint checkpoint = Checkpoint.open(files)) {
            var weights = LlamaWeights.load(checkpoint, config, backend, precision);
            model = new Llama(backend, config, weights, new Capacity(STEP_TOKENS, STEP_TOKENS, pages, context, kvType));
        }
        pageTable = column(IntStream.range(0, pages).map(i -> pages - 1 - i)).reshape(1, pages);
    }

    /**
     * Feeds {@code tokens} from {@code first} until {@code end}, after those before them. Returns the logits that follow
     * each of the last {@code wanted}.
     */
    float[][] feed(int[] tokens, int first, int end, int wanted) {
        int count = end - first;
        var rows = new KvRows(
                backend.ints(count, 1),
                column(IntStream.range(first, end)),
                column(IntStream.rangeClosed(first + 1, end)),
                pageTable);
        Tensor logits = model.forward(
                column(Arrays.stream(tokens, first, end).map(token -> Math.max(0, token))),
                rows,
                column(IntStream.range(count - wanted, count)),
                embeddings -> pictures.write(backend, first, embeddings));
        float[][] result = new float[wanted][vocabulary];
        for (int row = 0; row < wanted; row++) {
            backend.read(logits.rowRange(row, 1), result[row]);
        }
        return result;
    }

    private Tensor column(IntStream stream) {
        int[] values = stream.toArray();
        Tensor tensor = backend.ints(values.length, 1);
        backend.write(values, tensor);
        return tensor;
    }
}
