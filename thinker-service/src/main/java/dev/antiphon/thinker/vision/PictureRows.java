package dev.antiphon.thinker.vision;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The embeddings of a prompt's pictures, by position. They stay on the host for as long as their request lasts, so any
 * part of the prompt can be computed, and computed again. Thread-safe.
 */
public final class PictureRows {
    public static final PictureRows NONE = new PictureRows(List.of(), 0, () -> {});

    /** {@code values} holds the rows from {@code first} until {@code end}, one after another. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Tile(int first, int end, float[] values) {}

    private final List<Tile> tiles;
    private final long towerNanos;
    private final Runnable giveBack;
    private final AtomicBoolean released = new AtomicBoolean();

    PictureRows(List<Tile> tiles, long towerNanos, Runnable giveBack) {
        this.tiles = tiles;
        this.towerNanos = towerNanos;
        this.giveBack = giveBack;
    }

    /** Overwrites those of {@code rows}, which stand for the positions from {@code first} on, that are a picture's. */
    public void write(Backend backend, int first, Tensor rows) {
        for (Tile tile : tiles) {
            int from = Math.max(first, tile.first());
            int until = Math.min(first + rows.rows(), tile.end());
            if (from < until) {
                float[] values = Arrays.copyOfRange(
                        tile.values(), (from - tile.first()) * rows.cols(), (until - tile.first()) * rows.cols());
                backend.write(values, rows.rowRange(from - first, until - from));
            }
        }
    }

    /** Spent in the tower, and on waiting for it. */
    public long towerNanos() {
        return towerNanos;
    }

    /** Gives its share of memory to other requests. A step that is under way may still use it. */
    public void release() {
        if (!released.getAndSet(true)) {
            giveBack.run();
        }
    }
}
