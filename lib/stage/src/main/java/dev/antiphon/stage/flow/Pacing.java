package dev.antiphon.stage.flow;

import dev.antiphon.engine.Urgency;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongSupplier;

/**
 * The latest credit of one stream: how far a stage may run ahead of the listener, and how urgent its next piece is.
 * Lengths are milliseconds of audio from the start of the stream. Safe to share between threads.
 */
public final class Pacing {
    /** With less in hand than this, the listener's next audio comes before anybody's first. */
    private static final long LOW_WATER_MS = 400;

    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private final LongSupplier nanoClock;
    private long limitMs = Long.MAX_VALUE;
    private OptionalLong dryAtNanos = OptionalLong.empty();

    public Pacing(LongSupplier nanoClock) {
        this.nanoClock = nanoClock;
    }

    /**
     * Replaces the earlier credit.
     *
     * @param bufferedMs what the listener holds and has not played; empty when nobody is playing it
     * @param limitMs empty for no limit
     */
    public synchronized void update(OptionalLong bufferedMs, OptionalLong limitMs) {
        this.limitMs = limitMs.orElse(Long.MAX_VALUE);
        dryAtNanos = bufferedMs.isPresent()
                ? OptionalLong.of(nanoClock.getAsLong() + TimeUnit.MILLISECONDS.toNanos(bufferedMs.getAsLong()))
                : OptionalLong.empty();
        notifyAll();
    }

    /** For when no more credit can come. */
    public synchronized void liftLimit() {
        limitMs = Long.MAX_VALUE;
        notifyAll();
    }

    /** Whether a listener plays the audio as it comes. A file has no limit. */
    public synchronized boolean isPaced() {
        return limitMs != Long.MAX_VALUE || dryAtNanos.isPresent();
    }

    public synchronized boolean hasRoom(long madeMs) {
        return madeMs < limitMs;
    }

    /** Waits until a stage that has made {@code madeMs} may make more. */
    public synchronized void awaitRoom(long madeMs) throws InterruptedException, TimeoutException {
        long deadline = nanoClock.getAsLong() + PATIENCE.toNanos();
        while (!hasRoom(madeMs)) {
            long left = deadline - nanoClock.getAsLong();
            if (left <= 0) {
                throw new TimeoutException("the listener gave no credit for " + PATIENCE.toSeconds() + " s");
            }
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
    }

    /** When the next piece is due, on this clock: first audio as if at low water, and the rest of a file never. */
    public synchronized long deadlineNanos(long madeMs) {
        return dryAtNanos.orElseGet(() ->
                madeMs == 0 ? nanoClock.getAsLong() + TimeUnit.MILLISECONDS.toNanos(LOW_WATER_MS) : Long.MAX_VALUE);
    }

    /** Of the next piece of a stage that has made {@code madeMs}. The listener has played on since its last word. */
    public synchronized Urgency urgency(long madeMs) {
        if (dryAtNanos.isPresent()) {
            long inHandMs = TimeUnit.NANOSECONDS.toMillis(dryAtNanos.getAsLong() - nanoClock.getAsLong());
            return inHandMs < LOW_WATER_MS ? Urgency.RUNNING_DRY : Urgency.PACED;
        }
        if (!isPaced()) {
            return Urgency.NORMAL;
        }
        return madeMs == 0 ? Urgency.FIRST_AUDIO : Urgency.PACED;
    }
}
