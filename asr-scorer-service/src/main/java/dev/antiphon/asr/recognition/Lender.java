package dev.antiphon.asr.recognition;

import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Lends a few things, each to one borrower at a time, in order of arrival. */
final class Lender<T> {
    private final Deque<T> free;
    private final Semaphore turns;
    private final Supplier<T> maker;

    /** Beside {@code things}, up to {@code more} are made, each when all the others are out. */
    Lender(List<? extends T> things, int more, Supplier<T> maker) {
        free = new ConcurrentLinkedDeque<>(things);
        turns = new Semaphore(things.size() + more, true);
        this.maker = maker;
    }

    T borrow(Duration patience) throws InterruptedException, TimeoutException {
        if (!turns.tryAcquire(patience.toNanos(), TimeUnit.NANOSECONDS)) {
            throw new TimeoutException("the recogniser was busy for " + patience.toSeconds() + " s");
        }
        try {
            T thing = free.poll();
            return thing == null ? maker.get() : thing;
        } catch (RuntimeException | Error e) {
            turns.release();
            throw e;
        }
    }

    void giveBack(T thing) {
        free.push(thing);
        turns.release();
    }
}
