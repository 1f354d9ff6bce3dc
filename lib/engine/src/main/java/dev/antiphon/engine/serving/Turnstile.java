package dev.antiphon.engine.serving;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Urgency;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Admits one job at a time to a model's workspace: the most urgent, and of those the one that has waited longest.
 * Callers queue here, on their own threads, because a job on the pool must never wait.
 */
public final class Turnstile {
    /** Urgency is asked for anew at each choice, since a listener plays on while its caller waits. */
    private static final class Claim {
        final Supplier<Urgency> urgency;
        /** Each has its own, since waking hundreds of callers for each job takes longer than a GPU's job. */
        final CountDownLatch admitted = new CountDownLatch(1);

        Claim(Supplier<Urgency> urgency) {
            this.urgency = urgency;
        }
    }

    private final ComputePool pool;
    private final List<Claim> waiting = new ArrayList<>();
    private @Nullable Claim holder;
    private Urgency heldAt = Urgency.NORMAL;
    private volatile boolean outranked;
    private volatile boolean closed;

    public Turnstile(ComputePool pool) {
        this.pool = pool;
    }

    /** {@code work} may be cancelled and begun again, so it must not change its input. Interrupting the caller ends it. */
    public <T> T call(Supplier<Urgency> urgency, Supplier<T> work) throws InterruptedException {
        while (true) {
            Claim claim = new Claim(urgency);
            try {
                return pool.call(acquire(claim), () -> outranked || closed, work);
            } catch (CancellationException e) {
                // A job with time to spare may sit behind other work on the pool. Rather than hold up a more urgent
                // caller meanwhile, it gives the workspace back and starts again.
                if (!outranked || closed || Thread.currentThread().isInterrupted()) {
                    throw e;
                }
            } finally {
                release(claim);
            }
        }
    }

    /** Every holder ends its job, and every caller ahead gets one, so the wait is bounded. */
    private Urgency acquire(Claim claim) throws InterruptedException {
        queue(claim);
        claim.admitted.await();
        synchronized (this) {
            requireOpen();
            return heldAt;
        }
    }

    private synchronized void queue(Claim claim) {
        requireOpen();
        waiting.add(claim);
        if (holder == null) {
            handOn();
        } else if (heldAt.compareTo(Urgency.PACED) >= 0 && claim.urgency.get().compareTo(heldAt) < 0) {
            outranked = true;
        }
    }

    private void requireOpen() {
        if (closed) {
            throw new CancellationException();
        }
    }

    private synchronized void release(Claim claim) {
        waiting.remove(claim);
        if (claim.equals(holder)) {
            handOn();
        }
    }

    private void handOn() {
        holder = null;
        outranked = false;
        for (Claim claim : waiting) {
            Urgency urgency = claim.urgency.get();
            if (holder == null || urgency.compareTo(heldAt) < 0) {
                holder = claim;
                heldAt = urgency;
            }
        }
        if (holder == null) {
            notifyAll();
        } else {
            waiting.remove(holder);
            holder.admitted.countDown();
        }
    }

    /** Ends the job in progress. Returns false if interrupted first, and the workspace must then not be freed. */
    public synchronized boolean close() {
        closed = true;
        waiting.forEach(claim -> claim.admitted.countDown());
        try {
            while (holder != null) {
                wait();
            }
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
