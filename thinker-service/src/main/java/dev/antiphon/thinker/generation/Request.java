package dev.antiphon.thinker.generation;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to reply to, and how.
 *
 * @param fitContext whether to drop old messages rather than refuse too many
 */
public record Request(List<Message> messages, Tools tools, Sampling sampling, Purpose purpose, boolean fitContext) {
    /** A null takes the default. */
    public record Sampling(
            @Nullable Float temperature,
            @Nullable Float topP,
            @Nullable Long seed,
            @Nullable Integer maxTokens) {}

    public enum Purpose {
        TEXT,
        /** A listener waits for this reply's audio. */
        SPEECH,
        /** No reply is wanted: the messages only go into the prefix cache. */
        PREFILL
    }
}
