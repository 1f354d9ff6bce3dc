package dev.antiphon.talker.qwen;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Epilogue;
import dev.antiphon.engine.KvCache;
import dev.antiphon.engine.Tensor;
import dev.antiphon.engine.TopK;
import dev.antiphon.engine.layers.DecoderStack;
import dev.antiphon.talker.drain.DrainRows;
import dev.antiphon.talker.drain.Drains;

/**
 * The talker's passes on a device. It allocates only when it is made.
 *
 * <p>Frames run from a tape, which has a row for each utterance and the {@link Cells} of some positions along it. A
 * frame takes the first position, and the codes in the last. It writes its own codes into the first, and rolls that to
 * the end. So the same operations make one frame after another, and leave them all on the tape.
 */
final class FrameModel {
    /** [rows × frames · cells]. */
    final Tensor tape;

    /** [rows × pages]. */
    final Tensor pageTable;

    /** For each row, the first codes that its utterance has had, as {@link Backend#drawCode} takes them. */
    final Tensor seen;

    /** The newest frame's, for each row: those of its first code and the stop, then of each later code. */
    final Tensor logits;

    final DrainRows drains;

    private final Backend backend;
    private final QwenConfig config;
    private final QwenWeights weights;
    private final Cells cells;
    private final Embedder embedder;
    private final DecoderStack stack;
    private final Predictor predictor;
    private final Tensor hidden;

    FrameModel(Backend backend, QwenConfig config, QwenWeights weights, Capacity capacity, Drains talker) {
        this.backend = backend;
        this.config = config;
        this.weights = weights;
        int rows = capacity.rows();
        int mostRows = Math.max(rows, capacity.promptRows());
        cells = new Cells(config);
        embedder = new Embedder(backend, weights, mostRows);
        stack = new DecoderStack(
                backend,
                weights.talker(),
                new DecoderStack.Room(mostRows, capacity.pages(), capacity.positions(), capacity.kvType()));
        predictor = new Predictor(backend, config, weights, rows, capacity.kvType());
        drains = new DrainRows(talker, backend, rows);
        hidden = backend.floats(mostRows, config.talker().width());
        tape = backend.ints(rows, capacity.frames() * cells.width());
        pageTable = backend.ints(rows, KvCache.pagesFor(capacity.positions()));
        seen = backend.ints(rows, TopK.seenColumns(config.codes() + 1));
        logits = backend.floats(rows, config.codebooks() * config.codes() + 1);
    }

    /** The talker's inputs at some positions, one in each row. They last until the next pass. */
    Tensor embed(Tensor positions) {
        Tensor x = hidden.firstRows(positions.rows());
        embedder.embed(cells.text(positions), cells.codes(positions), x);
        return x;
    }

    /** Puts positions whose codes are known into the KV cache. */
    void prefill(Tensor positions) {
        stack.forward(embed(positions), cells.rows(positions, pageTable));
    }

    /** One frame for each of the tape's first rows. It can be recorded. */
    void frame(int rows) {
        Tensor running = tape.firstRows(rows);
        Tensor now = running.colRange(0, cells.width());
        Tensor before = running.colRange(running.cols() - cells.width(), cells.width());
        Tensor x = hidden.firstRows(rows);
        embedder.embed(cells.text(now), cells.codes(before), x);
        stack.forward(x, cells.rows(now, pageTable));
        stack.normalise(x, predictor.talkerOutput(rows));

        int firstCount = config.codes() + 1;
        Tensor firstLogits = logits.firstRows(rows).colRange(0, firstCount);
        Tensor firstCode = cells.codes(now).colRange(0, 1);
        backend.linear(predictor.talkerOutput(rows), weights.firstHead(), Epilogue.NONE, firstLogits);
        drains.steer(firstLogits);
        backend.drawCode(
                firstLogits, config.firstDraw(), cells.keys(now).colRange(0, 1), seen.firstRows(rows), 0, firstCode);
        drains.advance(firstCode);

        Tensor laterLogits = logits.firstRows(rows).colRange(firstCount, logits.cols() - firstCount);
        predictor.draw(cells.codes(now), cells.keys(now), laterLogits);
        backend.roll(running, cells.width());
    }
}
