package dev.antiphon.thinker.vision;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A fair semaphore, at which others wait for as long as any live request is under way. Thread-safe. */
final class Turns {
    private record Waiter(Thread thread, boolean live) {}

    private final List<Waiter> waiters = new ArrayList<>();
    private int free;
    private int liveRequests;

    Turns(int permits) {
        free = permits;
    }

    /** Until {@link #liveEnded}, so that nobody gets in between two of its turns. */
    synchronized void liveBegan() {
        liveRequests++;
        notifyAll();
    }

    synchronized void liveEnded() {
        liveRequests--;
        notifyAll();
    }

    synchronized boolean tryAcquire(boolean live, long timeout, TimeUnit unit) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        long deadline = System.nanoTime() + unit.toNanos(timeout);
        var waiter = new Waiter(Thread.currentThread(), live);
        waiters.add(waiter);
        try {
            while (free == 0 || !isNext(waiter)) {
                long left = deadline - System.nanoTime();
                if (left <= 0) {
                    return false;
                }
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
            free--;
            return true;
        } finally {
            waiters.remove(waiter);
            notifyAll();
        }
    }

    synchronized void release() {
        free++;
        notifyAll();
    }

    private boolean isNext(Waiter waiter) {
        return waiters.stream()
                .filter(each -> each.live() || liveRequests == 0)
                .limit(1)
                .anyMatch(waiter::equals);
    }
}
