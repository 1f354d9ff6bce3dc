package dev.antiphon.thinker.generation;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to reply to, and how. A null takes the default.
 *
 * @param spoken whether a listener waits for this reply's audio
 */
public record Request(
        List<Message> messages,
        @Nullable Float temperature,
        @Nullable Float topP,
        @Nullable Long seed,
        @Nullable Integer maxTokens,
        boolean spoken) {}
