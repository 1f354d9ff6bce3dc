package dev.antiphon.engine;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/**
 * The process's compute threads, one for each core, taking jobs in order of {@link Urgency}.
 *
 * <p>A job splits its work with {@link #parallelFor}. Between chunks it checks for cancellation and gives way to more
 * urgent work, which runs on top of it on the same thread. So a job must never block, nor wait for a lock that another
 * job may hold: take what it needs before calling {@link #call}.
 */
public final class ComputePool implements AutoCloseable {
    private static final long CANCEL_POLL_MILLIS = 10;

    private final JobBoard board;
    private final List<Worker> workers = new ArrayList<>();

    public ComputePool(int threads) {
        Shapes.require(threads > 0, "a compute pool needs at least one thread");
        board = new JobBoard(threads);
        for (int i = 0; i < threads; i++) {
            workers.add(new Worker(board, "compute-" + i));
        }
        workers.forEach(Thread::start);
    }

    public int threads() {
        return workers.size();
    }

    /** Those that no thread has taken yet. */
    public int jobsWaiting() {
        return board.waitingCount();
    }

    /**
     * Runs {@code work} on the pool and waits for it. When this returns or throws, {@code work} is no longer running.
     * Called from a job, it runs {@code work} as part of that job.
     *
     * @param cancelled polled between chunks, from any thread
     * @throws CancellationException if cancelled, interrupted or the pool closes first
     */
    public <T> T call(Urgency urgency, BooleanSupplier cancelled, Supplier<T> work) {
        return call(urgency, true, cancelled, work);
    }

    /**
     * Like {@link #call}, for native code that cannot give way. Where the pool also has other work for listeners, such
     * jobs leave one thread to that.
     */
    public <T> T callUnyielding(Urgency urgency, BooleanSupplier cancelled, Supplier<T> work) {
        return call(urgency, false, cancelled, work);
    }

    /** The time that all threads together have spent on jobs more urgent than {@link Urgency#NORMAL}. */
    public long nanosForListeners() {
        return workers.stream().mapToLong(Worker::nanosForListeners).sum();
    }

    private <T> T call(Urgency urgency, boolean yields, BooleanSupplier cancelled, Supplier<T> work) {
        if (Thread.currentThread() instanceof Worker) {
            return work.get();
        }
        Job<T> job = new Job<>(urgency, yields, () -> board.isClosed() || cancelled.getAsBoolean(), work);
        board.post(job);
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    if (job.awaitEnd(CANCEL_POLL_MILLIS)) {
                        return job.result();
                    }
                } catch (InterruptedException e) {
                    interrupted = true;
                    job.abandon();
                }
                if (job.isCancelled() && board.withdraw(job)) {
                    throw new CancellationException("cancelled before it started");
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Like {@link #call}, for work without a result. */
    public void run(Urgency urgency, BooleanSupplier cancelled, Runnable work) {
        call(urgency, cancelled, () -> {
            work.run();
            return true;
        });
    }

    /** Runs chunks 0 to {@code chunks − 1} on whichever threads are free; outside a job, on the caller's alone. */
    public static void parallelFor(int chunks, IntConsumer body) {
        if (chunks > 1 && Thread.currentThread() instanceof Worker worker && !worker.isInChunk()) {
            worker.share(new Loop(chunks, body));
            return;
        }
        for (int chunk = 0; chunk < chunks; chunk++) {
            body.accept(chunk);
        }
        checkpoint();
    }

    /** How many threads could take part in a {@link #parallelFor} made here. */
    public static int threadsSharing() {
        return Thread.currentThread() instanceof Worker worker && !worker.isInChunk() ? worker.poolThreads() : 1;
    }

    /** Lets a job that makes no parallel loop for a while be cancelled, and give way. Does nothing outside a job. */
    public static void checkpoint() {
        if (Thread.currentThread() instanceof Worker worker && !worker.isInChunk()) {
            worker.checkpoint();
        }
    }

    /** Cancels every job, and waits for those that have started to stop. */
    @Override
    public void close() {
        board.close();
        try {
            for (Worker worker : workers) {
                worker.join(Duration.ofSeconds(10));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
