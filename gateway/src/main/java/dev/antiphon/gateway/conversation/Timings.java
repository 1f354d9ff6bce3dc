package dev.antiphon.gateway.conversation;

import org.jspecify.annotations.Nullable;

/**
 * Milliseconds from the end of the user's speech, or from the request if it answers none. Null where it did not happen.
 *
 * @param audioSentMs when the first audio left for the client
 * @param silenceMs when the turn's end was decided
 * @param firstAudioMs when the first audio was ready
 */
public record Timings(
        boolean earlyStart,
        @Nullable Long audioSentMs,
        @Nullable Long silenceMs,
        @Nullable Long transcribeMs,
        @Nullable Long firstTokenMs,
        @Nullable Long firstPhraseMs,
        @Nullable Long firstAudioMs) {}
