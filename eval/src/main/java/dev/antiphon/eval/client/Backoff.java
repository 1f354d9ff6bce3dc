package dev.antiphon.eval.client;

import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Holds back all of a client's requests for as long as a full server asks. If only the refused ones waited, the others
 * would take every place that came free, and those would never be served. Thread-safe.
 */
public final class Backoff {
    private final double patienceMs;

    /** A moment of {@link Arrivals#now}. */
    private double notBefore = Double.NEGATIVE_INFINITY;

    private int refusals;

    /** A request that would have to wait longer than {@code patience} in all fails with its last refusal. */
    public Backoff(Duration patience) {
        patienceMs = patience.toMillis();
    }

    /** Those after which the request was sent again. */
    public synchronized int refusals() {
        return refusals;
    }

    /** A request that has had to wait is given the moment at which it was first due, for its times to count from. */
    <T> T send(Function<@Nullable Double, T> request) {
        double dueAt = Arrivals.now();
        for (boolean late = awaitTurn(); ; late = true) {
            try {
                return request.apply(late ? Double.valueOf(dueAt) : null);
            } catch (ClientException e) {
                double againAt =
                        Arrivals.now() + e.invitedAfter().orElseThrow(() -> e).toMillis();
                if (againAt - dueAt >= patienceMs) {
                    throw e;
                }
                holdUntil(againAt);
                awaitTurn();
            }
        }
    }

    private synchronized void holdUntil(double moment) {
        refusals++;
        notBefore = Math.max(notBefore, moment);
    }

    private synchronized double msToWait() {
        return notBefore - Arrivals.now();
    }

    /** Whether it had to wait. */
    private boolean awaitTurn() {
        double ms = msToWait();
        if (ms <= 0) {
            return false;
        }
        try {
            Thread.sleep((long) Math.ceil(ms));
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ClientException("interrupted", e);
        }
    }
}
