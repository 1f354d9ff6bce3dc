package dev.antiphon.gateway.keys;

import java.time.Duration;
import java.util.Optional;
import java.util.function.LongSupplier;

/** What one key is using, against its limits. A whole minute's requests may come at once. Thread-safe. */
final class Usage {
    private static final double NANOS_PER_MINUTE = Duration.ofMinutes(1).toNanos();

    private final String name;
    private final KeyLimits limits;
    private final LongSupplier nanoClock;

    /** Below zero when turns that had started were charged later. */
    private double requestsLeft;

    private long refilledAt;
    private int turns;
    private int sockets;

    Usage(String name, KeyLimits limits, LongSupplier nanoClock) {
        this.name = name;
        this.limits = limits;
        this.nanoClock = nanoClock;
        requestsLeft = limits.requestsPerMinute();
        refilledAt = nanoClock.getAsLong();
    }

    /** A refused request costs nothing. */
    synchronized Optional<OverLimit> takeRequest() {
        Optional<OverLimit> refusal = checkRate();
        if (refusal.isEmpty()) {
            charge();
        }
        return refusal;
    }

    synchronized Optional<OverLimit> checkRate() {
        long now = nanoClock.getAsLong();
        int rate = limits.requestsPerMinute();
        requestsLeft = Math.min(rate, requestsLeft + (now - refilledAt) / NANOS_PER_MINUTE * rate);
        refilledAt = now;
        return requestsLeft >= 1
                ? Optional.empty()
                : over("requests a minute", rate, (long) Math.ceil((1 - requestsLeft) * 60 / rate));
    }

    synchronized void charge() {
        requestsLeft--;
    }

    synchronized Optional<OverLimit> takeTurn() {
        if (turns >= limits.concurrentTurns()) {
            return over("concurrent turns", turns, 1);
        }
        turns++;
        return Optional.empty();
    }

    synchronized void returnTurn() {
        turns--;
    }

    synchronized Optional<OverLimit> takeSocket() {
        if (sockets >= limits.openSockets()) {
            return over("open sockets", sockets, 1);
        }
        sockets++;
        return Optional.empty();
    }

    synchronized void returnSocket() {
        sockets--;
    }

    private Optional<OverLimit> over(String what, int limit, long seconds) {
        return Optional.of(new OverLimit(
                "the API key '%s' has reached its limit of %s, which is %d; try again in %d s"
                        .formatted(name, what, limit, seconds),
                seconds));
    }
}
