package dev.antiphon.gateway.api;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * The heap that all requests may hold together, in bytes. Large ones leave the last quarter to small ones, and one that
 * is alone is never refused.
 */
final class MemoryBudget {
    private static final long SMALL_BYTES = 4 << 20;

    private final long capacity;
    private final long capacityForLarge;
    private long used;

    MemoryBudget(long capacity) {
        this.capacity = capacity;
        capacityForLarge = capacity / 4 * 3;
    }

    Share open() {
        return new Share();
    }

    /** What one request holds. */
    final class Share implements AutoCloseable {
        private long held;

        /** Takes all of it or nothing, and waits no longer than {@code patience} for others to make room. */
        boolean take(long bytes, Duration patience) {
            long deadline = System.nanoTime() + patience.toNanos();
            synchronized (MemoryBudget.this) {
                while (!fits(held + bytes)) {
                    long left = deadline - System.nanoTime();
                    if (left <= 0) {
                        return false;
                    }
                    try {
                        TimeUnit.NANOSECONDS.timedWait(MemoryBudget.this, left);
                    } catch (InterruptedException e) {
                        Thread.currentThread().interrupt();
                        return false;
                    }
                }
                takeRegardless(bytes);
                return true;
            }
        }

        /** Even past the capacity. */
        void takeRegardless(long bytes) {
            synchronized (MemoryBudget.this) {
                held += bytes;
                used += bytes;
            }
        }

        void giveBack(long bytes) {
            synchronized (MemoryBudget.this) {
                held -= bytes;
                used -= bytes;
                MemoryBudget.this.notifyAll();
            }
        }

        private boolean fits(long wanted) {
            long others = used - held;
            return others == 0 || others + wanted <= (wanted <= SMALL_BYTES ? capacity : capacityForLarge);
        }

        @Override
        public void close() {
            synchronized (MemoryBudget.this) {
                giveBack(held);
            }
        }
    }
}
