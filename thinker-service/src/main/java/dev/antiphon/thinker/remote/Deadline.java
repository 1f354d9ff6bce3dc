package dev.antiphon.thinker.remote;

import java.time.Duration;

/** The end of a wait of this length, on the monotonic clock. */
record Deadline(Duration length, long endNanos) {
    static Deadline after(Duration length) {
        return new Deadline(length, System.nanoTime() + length.toNanos());
    }

    long nanosLeft() {
        return endNanos - System.nanoTime();
    }

    UpstreamException missedBy(RemoteServer server) {
        String time = length.toMillis() % 1000 == 0 ? length.toSeconds() + " s" : length.toMillis() + " ms";
        return new UpstreamException(UpstreamException.Fault.SILENT, server + " wrote nothing for " + time);
    }
}
