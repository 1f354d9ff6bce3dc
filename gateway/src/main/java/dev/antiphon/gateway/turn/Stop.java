package dev.antiphon.gateway.turn;

import org.jspecify.annotations.Nullable;

/**
 * How the talker came to the end of a turn's speech.
 *
 * @param drain null for a talker without a stop token
 */
public record Stop(Reason reason, @Nullable Drain drain) {
    /** As in common.proto. */
    public enum Reason {
        ALL_SPOKEN,
        STOP_TOKEN,
        QUIET,
        BUDGET
    }

    /** Whether the text ended within a sentence, or ended one. */
    public enum Kind {
        BOUNDARY_MASK,
        UNTIL_SILENT
    }

    /** The talker's setting. */
    public enum Policy {
        CADENCE,
        OWED_TEXT
    }

    /** {@code drainedMs} is the speech that followed the reading of the last text token. */
    public record Drain(Kind kind, Policy policy, int drainedMs) {}
}
