package dev.antiphon.gateway.conversation;

import dev.antiphon.gateway.turn.Failure;
import dev.antiphon.gateway.turn.Signal;
import dev.antiphon.gateway.turn.Stop;
import org.jspecify.annotations.Nullable;

/**
 * How a response ended.
 *
 * @param failure null unless it failed
 * @param usage null unless a thinker finished
 * @param turnId null if no turn was begun
 * @param stop null unless a talker came to its end
 */
public record Verdict(
        Status status,
        @Nullable Failure failure,
        Signal.@Nullable Finished usage,
        @Nullable String turnId,
        Timings timings,
        @Nullable Stop stop) {
    /** Each of the ways. */
    public enum Status {
        COMPLETED,
        OUT_OF_TOKENS,
        INTERRUPTED,
        CANCELLED,
        FAILED
    }
}
