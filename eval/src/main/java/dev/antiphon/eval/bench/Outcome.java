package dev.antiphon.eval.bench;

import dev.antiphon.eval.client.ClientException;
import dev.antiphon.eval.client.Timed;
import org.jspecify.annotations.Nullable;

/**
 * What came of one request: its times, or else a failure. Moments are milliseconds on the client's clock.
 *
 * @param dueAt when it was meant to be sent
 */
record Outcome(
        double dueAt,
        double endedAt,
        @Nullable Timed timed,
        @Nullable ClientException failure) {

    /** The server said that it was full or not ready, and that the same request may succeed later. */
    boolean isRefused() {
        return failure != null && failure.retryAfter().isPresent();
    }
}
