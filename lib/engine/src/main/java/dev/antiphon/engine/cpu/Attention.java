package dev.antiphon.engine.cpu;

import static dev.antiphon.engine.KvCache.PAGE_TOKENS;
import static dev.antiphon.engine.cpu.Memory.FLOAT_BYTES;
import static dev.antiphon.engine.cpu.Memory.LANES;
import static dev.antiphon.engine.cpu.Memory.PANEL;
import static dev.antiphon.engine.cpu.Memory.PANEL_BYTES;
import static dev.antiphon.engine.cpu.Memory.getInt;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.KvRows;
import dev.antiphon.engine.Tensor;
import java.util.Objects;

/**
 * One call of {@code attend}. A chunk is one KV head and a few neighbouring rows of one sequence. All their query heads
 * that share the KV head go through two products together: by the keys, and after the softmax by the values.
 */
record Attention(Tensor queries, KvRows rows, PanelCache cache, Tensor out) {
    /** About this many queries make a chunk, so that their scores stay in cache beside a head's keys and values. */
    private static final int CHUNK_QUERIES = 24;

    /** Values are multiplied this many at a time, so that a widened panel of them stays in the level-1 cache. */
    private static final int DEEPEST_PANEL = 4 * PAGE_TOKENS;

    /** Where a position of a sequence lies in the cache. */
    static int slot(KvRows rows, PanelCache cache, int sequence, int position) {
        Tensor table = rows.pageTable();
        long entry = table.rowAddress(Objects.checkIndex(sequence, table.rows()))
                + FLOAT_BYTES * Objects.checkIndex(position / PAGE_TOKENS, table.cols());
        return Objects.checkIndex(getInt(entry), cache.pages()) * PAGE_TOKENS + position % PAGE_TOKENS;
    }

    void run() {
        int longestRun = Math.max(1, CHUNK_QUERIES / groupSize());
        int[] starts = new int[rows.count() + 1];
        int count = 0;
        for (int row = 0; row < rows.count(); row++) {
            if (row == 0 || sequence(row) != sequence(row - 1) || row - starts[count - 1] == longestRun) {
                starts[count++] = row;
            }
        }
        starts[count] = rows.count();
        int runs = count;
        // Head by head, so that all threads work on the same keys and values at a time.
        ComputePool.parallelFor(
                runs * cache.heads(), chunk -> attend(chunk / runs, starts[chunk % runs], starts[chunk % runs + 1]));
    }

    private void attend(int kvHead, int firstRow, int endRow) {
        int group = groupSize();
        int count = (endRow - firstRow) * group;
        int size = cache.headSize();
        int sequence = sequence(firstRow);
        if (sequence == KvRows.PADDING) {
            for (int q = 0; q < count; q++) {
                Memory.clear(head(out, firstRow + q / group, kvHead * group + q % group), size);
            }
            return;
        }
        int reach = 0;
        for (int row = firstRow; row < endRow; row++) {
            reach = Math.max(reach, visible(row));
        }

        // Scratch: a panel row of zeros, a widened panel, [count × size] for queries and later results, [count ×
        // reach].
        long spareBytes = PANEL_BYTES * Math.max(size, DEEPEST_PANEL);
        long headStride = FLOAT_BYTES * Memory.roundUp(size, PANEL);
        long scoreStride = FLOAT_BYTES * Memory.roundUp(reach, PANEL);
        long zeros = Scratch.of(PANEL_BYTES + spareBytes + count * (headStride + scoreStride));
        long spare = zeros + PANEL_BYTES;
        long heads = spare + spareBytes;
        long scores = heads + count * headStride;
        Memory.clear(zeros, PANEL);

        float scale = (float) (1 / Math.sqrt(size));
        for (int q = 0; q < count; q++) {
            Rows.scale(
                    head(queries, firstRow + q / group, kvHead * group + q % group),
                    scale,
                    heads + q * headStride,
                    size);
        }
        for (int position = 0; position < reach; position += PANEL) {
            long keys = cache.floats(cache.keyPanel(kvHead, slot(rows, cache, sequence, position)), size, spare);
            Tiles.multiply(
                    count, heads, headStride, keys, size, zeros, 0, scores + position * FLOAT_BYTES, scoreStride);
        }
        float[] totals = new float[count];
        for (int q = 0; q < count; q++) {
            totals[q] = exponentiate(scores + q * scoreStride, visible(firstRow + q / group), reach);
        }
        for (int position = 0, depth; position < reach; position += depth) {
            int slot = slot(rows, cache, sequence, position);
            depth = adjacentSlots(sequence, position, Math.min(reach, position + DEEPEST_PANEL));
            for (int element = 0; element < size; element += PANEL) {
                long to = heads + element * FLOAT_BYTES;
                Tiles.multiply(
                        count,
                        scores + position * FLOAT_BYTES,
                        scoreStride,
                        cache.floats(cache.valuePanel(kvHead, element, slot), depth, spare),
                        depth,
                        position == 0 ? zeros : to,
                        position == 0 ? 0 : headStride,
                        to,
                        headStride);
            }
        }
        for (int q = 0; q < count; q++) {
            Rows.scale(
                    heads + q * headStride,
                    1 / totals[q],
                    head(out, firstRow + q / group, kvHead * group + q % group),
                    size);
        }
    }

    /** Turns scores into weights that are zero past {@code visible}, and returns their sum. */
    private float exponentiate(long scores, int visible, int reach) {
        Activations.exp(scores, Rows.max(scores, visible), 1, Memory.roundUp(visible, LANES));
        Tensor counts = rows.counts();
        if (counts != null) {
            Objects.checkIndex(visible - 1, counts.cols());
            Rows.normalise(scores, 0, 1, counts.address(), scores, visible);
        }
        Memory.clear(scores + visible * FLOAT_BYTES, reach - visible);
        return Rows.sum(scores, visible);
    }

    /** How many positions from {@code first}, which starts a page, lie one after another in the cache. */
    private int adjacentSlots(int sequence, int first, int reach) {
        int offset = slot(rows, cache, sequence, first) - first;
        int end = first + PAGE_TOKENS;
        while (end < reach && slot(rows, cache, sequence, end) == end + offset) {
            end += PAGE_TOKENS;
        }
        return Math.min(end, reach) - first;
    }

    private long head(Tensor tensor, int row, int head) {
        return tensor.rowAddress(row) + FLOAT_BYTES * head * cache.headSize();
    }

    private int groupSize() {
        return queries.cols() / (cache.heads() * cache.headSize());
    }

    private int sequence(int row) {
        return getInt(rows.sequences().rowAddress(row));
    }

    private int visible(int row) {
        return Objects.checkIndex(
                        getInt(rows.visible().rowAddress(row)) - 1,
                        rows.pageTable().cols() * PAGE_TOKENS)
                + 1;
    }
}
