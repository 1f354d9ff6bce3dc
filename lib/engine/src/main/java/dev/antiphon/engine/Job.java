package dev.antiphon.engine;

import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One call's work on the {@link ComputePool}, and its outcome. */
final class Job<T> {
    final Urgency urgency;
    /** Whether it has checkpoints, at which it gives way. */
    final boolean yields;

    final long postedNanos = System.nanoTime();

    /** The parallel loop that the job is in, for other workers to join. */
    volatile @Nullable Loop loop;

    private final BooleanSupplier cancelled;
    private final Supplier<T> work;
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile boolean abandoned;
    private @Nullable T result;
    private @Nullable Throwable failure;

    Job(Urgency urgency, boolean yields, BooleanSupplier cancelled, Supplier<T> work) {
        this.yields = yields;
        this.urgency = urgency;
        this.cancelled = cancelled;
        this.work = work;
    }

    void run() {
        try {
            throwIfCancelled();
            result = work.get();
        } catch (RuntimeException | Error e) {
            failure = e;
        } finally {
            ended.countDown();
        }
    }

    /** The caller has stopped waiting. */
    void abandon() {
        abandoned = true;
    }

    boolean isCancelled() {
        return abandoned || cancelled.getAsBoolean();
    }

    void throwIfCancelled() {
        if (isCancelled()) {
            throw new CancellationException("cancelled");
        }
    }

    boolean awaitEnd(long millis) throws InterruptedException {
        return ended.await(millis, TimeUnit.MILLISECONDS);
    }

    T result() {
        rethrow(failure);
        return Objects.requireNonNull(result, "a job's result");
    }

    static void rethrow(@Nullable Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        if (failure instanceof RuntimeException exception) {
            throw exception;
        }
    }
}
