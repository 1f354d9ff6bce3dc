package dev.antiphon.thinker.vision;

/** A bound on what requests hold together, past which there is a reserve for live conversations. Thread-safe. */
final class Allowance {
    private final int limit;
    private final int reserve;
    private long used;

    Allowance(int limit, int reserve) {
        this.limit = limit;
        this.reserve = reserve;
    }

    synchronized boolean tryTake(int count, boolean live) {
        if (used + count - (live ? reserve : 0) > limit) {
            return false;
        }
        used += count;
        return true;
    }

    synchronized void release(int count) {
        used -= count;
    }

    synchronized long used() {
        return used;
    }
}
