package dev.antiphon.gateway.conversation;

import dev.antiphon.gateway.listening.AudioFormat;
import dev.antiphon.gateway.turn.Task;
import org.jspecify.annotations.Nullable;

/**
 * How to reply: the session's settings, or one response's.
 *
 * @param instructions the system message; empty for none
 * @param voicing null for a reply in text alone
 * @param maxTokens null leaves it to the thinker
 * @param seed the thinker's; null for its default
 */
public record ReplyOptions(
        String instructions,
        Task.Tools tools,
        @Nullable Long maxTokens,
        @Nullable Long seed,
        Task.@Nullable Voicing voicing,
        AudioFormat format) {}
