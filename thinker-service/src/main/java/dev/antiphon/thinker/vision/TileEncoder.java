package dev.antiphon.thinker.vision;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Urgency;
import dev.antiphon.picture.Picture;
import dev.antiphon.picture.PictureException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Shares the tower among requests, which take turns a tile at a time, and keeps what it has made. Work runs on the
 * compute pool while its caller waits, and interrupting the caller cancels it. Thread-safe.
 */
final class TileEncoder {
    private static final long PATIENCE_MINUTES = 10;

    private record Key(int token, int tile) {}

    private final Processor processor;
    private final Tower tower;
    private final ComputePool pool;
    private final Recent<Key, float[]> cache;
    private final Turns towerTurn = new Turns(1);

    /** A picture takes up to a hundred megabytes on its way to tiles. */
    private final Turns cutting;

    private final LongAdder encoded = new LongAdder();

    TileEncoder(Processor processor, Tower tower, ComputePool pool, int cachedTiles) {
        this.processor = processor;
        this.tower = tower;
        this.pool = pool;
        cache = new Recent<>(cachedTiles);
        cutting = new Turns(Math.clamp(pool.threads() / 4, 1, 4));
    }

    float @Nullable [] cached(Look look, int tile) {
        return cache.get(new Key(look.token(), tile));
    }

    /** Until {@link #liveEnded}, only live requests get turns. */
    void liveBegan() {
        cutting.liveBegan();
        towerTurn.liveBegan();
    }

    void liveEnded() {
        cutting.liveEnded();
        towerTurn.liveEnded();
    }

    List<Raster> cut(Look look, boolean live) {
        return holding(cutting, live, () -> {
            Picture picture = decode(look.frame());
            var raster = new Raster(picture.width(), picture.height(), picture.rgb());
            return pool.call(Urgency.NORMAL, () -> false, () -> processor.tiles(raster, look.grid()));
        });
    }

    /** Another request may have encoded the tile during the wait. */
    float[] encode(Look look, int tile, Raster pixels, boolean live) {
        return holding(towerTurn, live, () -> {
            float[] rows = cached(look, tile);
            if (rows == null) {
                rows = cache.keep(new Key(look.token(), tile), encode(pixels));
                encoded.increment();
            }
            return rows;
        });
    }

    /** Many short jobs, none of them urgent, so that replies under way get their turns even on one core. */
    float[] encode(Raster pixels) {
        return tower.encode(pixels, job -> pool.run(Urgency.NORMAL, () -> false, job));
    }

    long tilesEncoded() {
        return encoded.sum();
    }

    /** A decoder cannot give way, so it gets a thread that neither the pool nor virtual threads will miss. */
    private static Picture decode(Frame frame) {
        try {
            return CompletableFuture.supplyAsync(
                            () -> Picture.decode(frame.file()),
                            task -> Thread.ofPlatform()
                                    .name("picture-decoder")
                                    .daemon()
                                    .start(task))
                    .join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof PictureException bad) {
                throw new VisionException(String.valueOf(bad.getMessage()), frame);
            }
            throw e;
        }
    }

    private static <T> T holding(Turns turn, boolean live, Supplier<T> work) {
        try {
            if (!turn.tryAcquire(live, PATIENCE_MINUTES, TimeUnit.MINUTES)) {
                throw new VisionException("the vision tower was busy for " + PATIENCE_MINUTES + " minutes", null);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("cancelled while it waited for the vision tower");
        }
        try {
            return work.get();
        } finally {
            turn.release();
        }
    }
}
