package dev.antiphon.codec2wav.stream;

import dev.antiphon.engine.Urgency;
import dev.antiphon.stage.flow.Pacing;

/** When a stream that has made {@code madeMs} needs its next chunk. The answers change, as the listener plays on. */
record Deadline(Pacing pacing, long madeMs) {
    Urgency urgency() {
        return pacing.urgency(madeMs);
    }

    long dueAtNanos() {
        return pacing.deadlineNanos(madeMs);
    }
}
