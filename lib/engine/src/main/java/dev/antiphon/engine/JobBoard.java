package dev.antiphon.engine;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The jobs that wait and those that run, which the workers of one pool share. Workers look here between any two chunks,
 * so both lists are immutable snapshots, most urgent first, and reading takes no lock.
 */
final class JobBoard {
    /** A background job that has waited this long starts ahead of all others, and from then on has its share. */
    private static final long STARVED_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Deque<Thread> sleepers = new ConcurrentLinkedDeque<>();
    private final AtomicInteger workersWithoutJob;
    private volatile List<Job<?>> waiting = List.of();
    private volatile List<Job<?>> running = List.of();
    private volatile boolean closed;

    private final int workers;
    /** How many running jobs cannot give way. */
    private final AtomicInteger unyielding = new AtomicInteger();

    private volatile int mostUnyielding;

    JobBoard(int workers) {
        this.workers = workers;
        mostUnyielding = workers;
        workersWithoutJob = new AtomicInteger(workers);
    }

    int threads() {
        return workers;
    }

    void post(Job<?> job) {
        synchronized (this) {
            waiting = with(waiting, job);
            if (job.yields && job.urgency.isForListener()) {
                mostUnyielding = Math.max(1, workers - 1);
            }
        }
        wakeOne();
    }

    /** Returns false if the job has started. */
    synchronized boolean withdraw(Job<?> job) {
        boolean wasWaiting = waiting.contains(job);
        waiting = without(waiting, job);
        return wasWaiting;
    }

    /** Returns false if the job was started or withdrawn by another thread. */
    synchronized boolean start(Job<?> job, boolean nested) {
        if (!mayStart(job) || !withdraw(job)) {
            return false;
        }
        unyielding.addAndGet(job.yields ? 0 : 1);
        running = with(running, job);
        workersWithoutJob.addAndGet(nested ? 0 : -1);
        return true;
    }

    synchronized void finish(Job<?> job, boolean nested) {
        running = without(running, job);
        workersWithoutJob.addAndGet(nested ? 0 : 1);
        if (!job.yields) {
            unyielding.decrementAndGet();
            if (!waiting.isEmpty()) {
                wakeOne();
            }
        }
    }

    @Nullable
    Job<?> mostUrgentWaiting() {
        List<Job<?>> jobs = waiting;
        for (int i = 0; i < jobs.size(); i++) {
            if (mayStart(jobs.get(i))) {
                return jobs.get(i);
            }
        }
        return null;
    }

    private boolean mayStart(Job<?> job) {
        return job.yields || unyielding.get() < mostUnyielding;
    }

    @Nullable
    Job<?> starved() {
        for (Job<?> job : waiting) {
            if (job.urgency == Urgency.BACKGROUND) {
                return System.nanoTime() - job.postedNanos > STARVED_NANOS ? job : null;
            }
        }
        return null;
    }

    /** The most urgent running job whose loop has chunks to give. */
    @Nullable
    Job<?> mostUrgentSharing() {
        for (Job<?> job : running) {
            Loop loop = job.loop;
            if (loop != null && loop.hasUnclaimed()) {
                return job;
            }
        }
        return null;
    }

    int waitingCount() {
        return waiting.size();
    }

    boolean hasWorkerWithoutJob() {
        return workersWithoutJob.get() > 0;
    }

    boolean hasRunningJob() {
        return !running.isEmpty();
    }

    /** Parks the calling worker until there may be work. */
    void sleep() {
        sleepers.add(Thread.currentThread());
        if (!closed && mostUrgentWaiting() == null && mostUrgentSharing() == null) {
            LockSupport.park(this);
        }
        sleepers.remove(Thread.currentThread());
    }

    /** Wakes those that sleep now. It is bounded, since on many cores the first are asleep again before the last wakes. */
    void wakeAll() {
        for (int left = workers; left > 0 && !sleepers.isEmpty(); left--) {
            wake(sleepers.pollFirst());
        }
    }

    /** Wakes the one that fell asleep last, whose core is the likeliest to be awake still. */
    private void wakeOne() {
        wake(sleepers.pollLast());
    }

    private static void wake(@Nullable Thread sleeper) {
        if (sleeper != null) {
            LockSupport.unpark(sleeper);
        }
    }

    boolean isClosed() {
        return closed;
    }

    void close() {
        closed = true;
        wakeAll();
    }

    private static List<Job<?>> with(List<Job<?>> jobs, Job<?> added) {
        List<Job<?>> next = new ArrayList<>(jobs);
        next.add(added);
        next.sort(Comparator.comparing(job -> job.urgency));
        return next;
    }

    private static List<Job<?>> without(List<Job<?>> jobs, Job<?> removed) {
        List<Job<?>> next = new ArrayList<>(jobs);
        next.remove(removed);
        return next;
    }
}
