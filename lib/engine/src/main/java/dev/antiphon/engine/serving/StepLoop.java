package dev.antiphon.engine.serving;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Urgency;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/** The thread that repeats schedule, run, complete. The scheduler is guarded by this object's lock; no step holds it. */
public final class StepLoop<S extends Scheduled> implements AutoCloseable {
    private final Scheduler<S, ?> scheduler;
    private final ComputePool pool;
    private final int maxRequests;
    private final Semaphore wakings = new Semaphore(0);
    private final Thread thread;
    private volatile boolean closed;
    private List<Piece<S>> latest = List.of();

    /** Whether the latest step is to be given up. One that is never completed changes nothing, and is done again. */
    private volatile boolean overtaken;

    /**
     * @param runner called on the pool
     * @param maxRequests counts those that wait as well
     */
    public <R> StepLoop(
            String name,
            Scheduler<S, R> scheduler,
            Function<List<Piece<S>>, R> runner,
            ComputePool pool,
            int maxRequests) {
        this.scheduler = scheduler;
        this.pool = pool;
        this.maxRequests = maxRequests;
        thread = Thread.ofPlatform().name(name).daemon().start(() -> run(scheduler, runner));
    }

    /** Returns false if there is no room for it. */
    public synchronized boolean offer(S sequence) {
        return offer(sequence, false);
    }

    /** For a turn of a conversation that is {@code ongoing}, the queue is a quarter longer. */
    public synchronized boolean offer(S sequence, boolean ongoing) {
        return hasRoom(ongoing) && add(sequence);
    }

    /** Whether an offer would be taken now. It reserves nothing. */
    public synchronized boolean hasRoom(boolean ongoing) {
        return scheduler.requests() < maxRequests + (ongoing ? Math.ceilDiv(maxRequests, 4) : 0);
    }

    /** For more work of a request that was taken, which a full queue must not lose. Returns false once closed. */
    public synchronized boolean add(S sequence) {
        if (closed) {
            return false;
        }
        sequence.waker = wakings::release;
        scheduler.add(sequence);
        if (!latest.isEmpty() && scheduler.interrupts(sequence, latest)) {
            overtaken = true;
        }
        sequence.wake();
        return true;
    }

    /** All of one moment. */
    public synchronized Map<String, Long> counters() {
        return scheduler.counters();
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

    private <R> void run(Scheduler<S, R> typed, Function<List<Piece<S>>, R> runner) {
        try {
            while (!closed) {
                wakings.drainPermits();
                List<Piece<S>> step = schedule();
                if (step.isEmpty()) {
                    wakings.acquire();
                } else {
                    step(step, typed, runner);
                }
            }
        } catch (InterruptedException e) {
            // Closed while idle.
        } finally {
            synchronized (this) {
                closed = true;
                scheduler.removeAll(_ -> true, Scheduled::onCancelled);
            }
        }
    }

    private synchronized List<Piece<S>> schedule() {
        overtaken = false;
        latest = scheduler.schedule();
        return latest;
    }

    private <R> void step(List<Piece<S>> step, Scheduler<S, R> typed, Function<List<Piece<S>>, R> runner) {
        List<S> sequences = step.stream().map(Piece::sequence).toList();
        Urgency urgency = sequences.stream()
                .map(Scheduled::urgency)
                .min(Comparator.naturalOrder())
                .orElseThrow();
        try {
            R result = pool.call(urgency, () -> overtaken || allCancelled(sequences), () -> runner.apply(step));
            synchronized (this) {
                typed.complete(step, result);
            }
        } catch (RuntimeException | Error e) {
            synchronized (this) {
                if (!(e instanceof CancellationException)) {
                    scheduler.removeAll(sequences::contains, each -> each.onFailed(e));
                } else if (!overtaken) {
                    scheduler.removeAll(sequences::contains, Scheduled::onCancelled);
                }
            }
        }
    }

    /** Asked between any two chunks of work, so it makes no stream. */
    private static boolean allCancelled(List<? extends Scheduled> sequences) {
        for (Scheduled sequence : sequences) {
            if (!sequence.isCancelled()) {
                return false;
            }
        }
        return true;
    }
}
