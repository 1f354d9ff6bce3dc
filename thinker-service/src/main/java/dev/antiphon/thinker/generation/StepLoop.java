package dev.antiphon.thinker.generation;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Urgency;
import dev.antiphon.thinker.generation.Sequence.Ended;
import dev.antiphon.thinker.generation.Sequence.Failed;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Function;

/** The thread that repeats schedule, run, complete. The scheduler is guarded by this object's lock; no step holds it. */
final class StepLoop implements AutoCloseable {
    private final Scheduler scheduler;
    private final Function<List<Piece>, int[]> runner;
    private final ComputePool pool;
    private final int maxRequests;
    private final Thread thread;
    private volatile boolean closed;

    /** {@code maxRequests} counts those that wait as well. */
    StepLoop(Scheduler scheduler, Function<List<Piece>, int[]> runner, ComputePool pool, int maxRequests) {
        this.scheduler = scheduler;
        this.runner = runner;
        this.pool = pool;
        this.maxRequests = maxRequests;
        thread = Thread.ofPlatform().name("thinker-steps").daemon().start(this::run);
    }

    /** Returns false if there is no room for it. */
    synchronized boolean offer(Sequence sequence) {
        return scheduler.requests() < maxRequests && add(sequence);
    }

    /** For more work of a request that was taken, which a full queue must not lose. Returns false once closed. */
    synchronized boolean add(Sequence sequence) {
        if (closed) {
            return false;
        }
        scheduler.add(sequence);
        notifyAll();
        return true;
    }

    /** All of one moment. */
    synchronized Map<String, Long> counters() {
        return Map.of(
                "sequences",
                (long) scheduler.sequences(),
                "kv_pages_free",
                (long) scheduler.freePages(),
                "kv_pages_cached",
                (long) scheduler.cachedPages(),
                "prefix_tokens_reused",
                scheduler.reusedTokens());
    }

    /** Cancels every sequence, and returns once the model is no longer in use. */
    @Override
    public void close() {
        closed = true;
        thread.interrupt();
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        try {
            while (!closed) {
                step(awaitStep());
            }
        } catch (InterruptedException e) {
            // Closed while idle.
        } finally {
            synchronized (this) {
                closed = true;
                scheduler.endAll(_ -> true, Ended.CANCELLED);
            }
        }
    }

    private synchronized List<Piece> awaitStep() throws InterruptedException {
        List<Piece> step = scheduler.schedule();
        while (step.isEmpty()) {
            wait();
            step = scheduler.schedule();
        }
        return step;
    }

    private void step(List<Piece> step) {
        List<Sequence> sequences = step.stream().map(Piece::sequence).toList();
        Urgency urgency = sequences.stream()
                .map(Sequence::urgency)
                .min(Comparator.naturalOrder())
                .orElseThrow();
        try {
            int[] next = pool.call(urgency, () -> allCancelled(sequences), () -> runner.apply(step));
            synchronized (this) {
                scheduler.complete(step, next);
            }
        } catch (RuntimeException | Error e) {
            synchronized (this) {
                scheduler.endAll(
                        sequences::contains, e instanceof CancellationException ? Ended.CANCELLED : new Failed(e));
            }
        }
    }

    /** Asked between any two chunks of work, so it makes no stream. */
    private static boolean allCancelled(List<Sequence> sequences) {
        for (Sequence sequence : sequences) {
            if (!sequence.isCancelled()) {
                return false;
            }
        }
        return true;
    }
}
