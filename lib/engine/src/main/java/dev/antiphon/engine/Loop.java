package dev.antiphon.engine;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** A parallel loop, whose chunks any worker may claim. */
final class Loop {
    private static final int SPINS_BEFORE_YIELD = 2_000;

    private final int chunks;
    private final IntConsumer body;
    private final AtomicInteger claimed = new AtomicInteger();
    private final AtomicInteger finished = new AtomicInteger();
    private volatile @Nullable Throwable failure;

    Loop(int chunks, IntConsumer body) {
        this.chunks = chunks;
        this.body = body;
    }

    boolean hasUnclaimed() {
        return claimed.get() < chunks;
    }

    /** Runs one chunk, or returns false if none is left. */
    boolean runChunk() {
        int chunk = claimed.getAndIncrement();
        if (chunk >= chunks) {
            return false;
        }
        try {
            body.accept(chunk);
        } catch (RuntimeException | Error e) {
            failure = e;
        } finally {
            finished.incrementAndGet();
        }
        return true;
    }

    /** Drops the unclaimed chunks, waits for those under way, and throws what any of them threw. */
    void end() {
        int started = Math.min(claimed.getAndSet(chunks), chunks);
        for (int spins = 0; finished.get() < started; spins++) {
            if (spins < SPINS_BEFORE_YIELD) {
                Thread.onSpinWait();
            } else {
                yieldCore();
            }
        }
        Job.rethrow(failure);
    }

    @SuppressWarnings("ThreadPriorityCheck") // The thread that holds the chunk may be waiting for this very core.
    private static void yieldCore() {
        Thread.yield();
    }
}
