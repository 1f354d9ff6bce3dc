package dev.antiphon.engine;

import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A thread of the {@link ComputePool}. Only that thread changes its fields. */
final class Worker extends Thread {
    /** A job's loops follow one another within microseconds, far sooner than a parked thread wakes. */
    private static final long LINGER_NANOS = TimeUnit.MICROSECONDS.toNanos(200);

    /** A background job that has given way for this long goes on for {@link #BACKGROUND_TURN_NANOS}. */
    private static final long BACKGROUND_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(40);

    private static final long BACKGROUND_TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    private final JobBoard board;
    private final AtomicLong nanosForListeners = new AtomicLong();

    /** The job on top of this thread's stack. Those beneath it are less urgent. */
    private @Nullable Job<?> current;

    private boolean inChunk;
    private long backgroundTurnEnd = System.nanoTime();

    Worker(JobBoard board, String name) {
        super(name);
        this.board = board;
        setDaemon(true);
    }

    @Override
    public void run() {
        long lastWork = System.nanoTime();
        while (!board.isClosed()) {
            Job<?> starved = board.starved();
            if ((starved != null && tryRun(starved)) || doMostUrgent()) {
                lastWork = System.nanoTime();
            } else if (shouldLinger(lastWork)) {
                Thread.onSpinWait();
            } else {
                board.sleep();
                lastWork = System.nanoTime();
            }
        }
    }

    boolean isInChunk() {
        return inChunk;
    }

    int poolThreads() {
        return board.threads();
    }

    long nanosForListeners() {
        return nanosForListeners.getOpaque();
    }

    /** Runs a loop of the current job, with the help of any worker that has nothing more urgent. */
    void share(Loop loop) {
        Job<?> job = Objects.requireNonNull(current);
        job.loop = loop;
        board.wakeAll();
        try {
            while (runChunk(loop)) {
                checkpoint();
            }
        } finally {
            job.loop = null;
            loop.end();
        }
    }

    void checkpoint() {
        Job<?> job = Objects.requireNonNull(current);
        job.throwIfCancelled();
        boolean background = job.urgency == Urgency.BACKGROUND;
        if (background && System.nanoTime() - backgroundTurnEnd < 0) {
            return;
        }
        long began = background ? System.nanoTime() : 0;
        if (!doMostUrgent()) {
            return;
        }
        for (long lastWork = System.nanoTime(); shouldLinger(lastWork); Thread.onSpinWait()) {
            if (background && lastWork - began > BACKGROUND_WAIT_NANOS) {
                backgroundTurnEnd = System.nanoTime() + BACKGROUND_TURN_NANOS;
                break;
            }
            if (doMostUrgent()) {
                lastWork = System.nanoTime();
            }
        }
        job.throwIfCancelled();
    }

    /** Does one job, or one chunk of another's, that outranks the current job. Returns false if there is none. */
    private boolean doMostUrgent() {
        // A job started on top of another holds that one up, so a worker without a job gets the first chance.
        Job<?> waiting = current != null && board.hasWorkerWithoutJob() ? null : board.mostUrgentWaiting();
        Job<?> sharing = board.mostUrgentSharing();
        if (waiting != null && (sharing == null || !sharing.urgency.outranks(waiting.urgency))) {
            return outranksCurrent(waiting) && tryRun(waiting);
        }
        return sharing != null && outranksCurrent(sharing) && help(sharing);
    }

    private boolean help(Job<?> job) {
        Loop loop = job.loop;
        long began = System.nanoTime();
        boolean ran = loop != null && runChunk(loop);
        count(job, began);
        return ran;
    }

    /** What ran on top of a listener's job is counted with that. */
    private void count(Job<?> job, long began) {
        if (job.urgency.isForListener() && (current == null || !current.urgency.isForListener())) {
            nanosForListeners.setOpaque(nanosForListeners.getPlain() + System.nanoTime() - began);
        }
    }

    private boolean outranksCurrent(Job<?> job) {
        return current == null || job.urgency.outranks(current.urgency);
    }

    private boolean shouldLinger(long lastWork) {
        return board.hasRunningJob() && System.nanoTime() - lastWork < LINGER_NANOS;
    }

    private boolean tryRun(Job<?> job) {
        Job<?> beneath = current;
        if (!board.start(job, beneath != null)) {
            return false;
        }
        current = job;
        long began = System.nanoTime();
        job.run();
        current = beneath;
        count(job, began);
        board.finish(job, beneath != null);
        return true;
    }

    private boolean runChunk(Loop loop) {
        inChunk = true;
        boolean ran = loop.runChunk();
        inChunk = false;
        return ran;
    }
}
