package dev.antiphon.gateway.turn;

import dev.antiphon.audio.Silences;

/** How late a turn's chunks came for a listener who plays each as soon as it can. Times are in milliseconds. */
final class Stalls {
    /** When the first sample was played; negative until then. */
    private int startedAt = -1;

    private int count;
    private int worstUnderrun;

    void start(int now) {
        startedAt = now;
    }

    /** A chunk has come that begins {@code position} into the audio. The one before it is played out at {@code dryAt}. */
    void chunk(int now, int position, int dryAt) {
        if (startedAt < 0) {
            start(now);
            return;
        }
        if (now - dryAt >= Silences.GAP.toMillis()) {
            count++;
        }
        worstUnderrun = Math.max(worstUnderrun, now - startedAt - position);
    }

    Outcome.Playout playout() {
        return new Outcome.Playout(count, worstUnderrun);
    }
}
