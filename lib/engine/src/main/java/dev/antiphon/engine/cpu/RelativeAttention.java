package dev.antiphon.engine.cpu;

import static dev.antiphon.engine.cpu.Memory.FLOAT_BYTES;
import static dev.antiphon.engine.cpu.Memory.LANES;
import static dev.antiphon.engine.cpu.Memory.PANEL;
import static dev.antiphon.engine.cpu.Memory.PANEL_BYTES;
import static dev.antiphon.engine.cpu.Memory.get;
import static dev.antiphon.engine.cpu.Memory.set;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Tensor;

/**
 * {@link dev.antiphon.engine.Backend#attendRelative} as two products. The rows of {@code nearby} follow a head's keys and
 * values as if they were more of them, so only their scores and weights are moved one by one.
 */
record RelativeAttention(Tensor heads, Tensor nearby, Tensor out) {
    /** Each chunk packs its head's keys and values anew, which this many queries make up for. */
    private static final int CHUNK_QUERIES = 128;

    private static final int KEY = 0;
    private static final int VALUE = 1;

    void run() {
        int runs = Math.ceilDiv(out.rows(), CHUNK_QUERIES);
        ComputePool.parallelFor(runs * out.cols() / size(), chunk -> {
            int first = chunk % runs * CHUNK_QUERIES;
            attend(chunk / runs, first, Math.min(CHUNK_QUERIES, out.rows() - first));
        });
    }

    private void attend(int head, int first, int count) {
        int size = size();
        int keys = out.rows() + nearby.rows();
        long headOffset = FLOAT_BYTES * head * size;

        // Scratch: a panel row of zeros, a panel, [count × keys] for scores, and [count × a panel's width] for sums.
        long panelBytes = PANEL_BYTES * Math.max(size, keys);
        long scoreStride = FLOAT_BYTES * Memory.roundUp(keys, PANEL);
        long zeros = Scratch.of(PANEL_BYTES + panelBytes + count * (scoreStride + PANEL_BYTES));
        long panel = zeros + PANEL_BYTES;
        long scores = panel + panelBytes;
        long sums = scores + count * scoreStride;
        Memory.clear(zeros, PANEL);

        long queries = heads.rowAddress(first) + headOffset;
        for (int key = 0; key < keys; key += PANEL) {
            for (int column = 0; column < PANEL; column++) {
                long from = row(KEY, Math.min(key + column, keys - 1), headOffset);
                for (int i = 0; i < size; i++) {
                    set(panel + i * PANEL_BYTES + column * FLOAT_BYTES, get(from + i * FLOAT_BYTES));
                }
            }
            Tiles.multiply(
                    count,
                    queries,
                    heads.strideBytes(),
                    panel,
                    size,
                    zeros,
                    0,
                    scores + key * FLOAT_BYTES,
                    scoreStride);
        }
        for (int q = 0; q < count; q++) {
            weigh(scores + q * scoreStride, first + q);
        }
        for (int element = 0; element < size; element += PANEL) {
            int width = Math.min(PANEL, size - element);
            for (int key = 0; key < keys; key++) {
                Memory.copy(row(VALUE, key, headOffset) + element * FLOAT_BYTES, panel + key * PANEL_BYTES, width);
                Memory.clear(panel + key * PANEL_BYTES + width * FLOAT_BYTES, PANEL - width);
            }
            Tiles.multiply(count, scores, scoreStride, panel, keys, zeros, 0, sums, PANEL_BYTES);
            for (int q = 0; q < count; q++) {
                Memory.copy(
                        sums + q * PANEL_BYTES, out.rowAddress(first + q) + headOffset + element * FLOAT_BYTES, width);
            }
        }
    }

    /** Turns the scores of query {@code r} into weights. A row of {@code nearby} gets that of the row it is added to. */
    private void weigh(long scores, int r) {
        int rows = out.rows();
        long ofNearby = scores + rows * FLOAT_BYTES;
        int firstNear = r - nearby.rows() / 2;
        int from = Math.max(0, -firstNear);
        int count = Math.min(nearby.rows(), rows - firstNear) - from;
        long near = scores + (firstNear + from) * FLOAT_BYTES;
        Rows.add(near, ofNearby + from * FLOAT_BYTES, near, count);
        Activations.exp(scores, Rows.max(scores, rows), (float) (1 / Math.sqrt(size())), Memory.roundUp(rows, LANES));
        Rows.scale(scores, 1 / Rows.sum(scores, rows), scores, rows);
        Memory.clear(ofNearby, nearby.rows());
        Memory.copy(near, ofNearby + from * FLOAT_BYTES, count);
    }

    private long row(int keyOrValue, int index, long headOffset) {
        return index < out.rows()
                ? heads.rowAddress(index) + FLOAT_BYTES * (1 + keyOrValue) * out.cols() + headOffset
                : nearby.rowAddress(index - out.rows()) + FLOAT_BYTES * keyOrValue * size();
    }

    private int size() {
        return nearby.cols() / 2;
    }
}
