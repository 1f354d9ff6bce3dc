package dev.antiphon.eval.client;

import dev.antiphon.eval.result.Sample;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The times of a request or live turn, without its content.
 *
 * @param turnEndToFirstAudioMs in a live turn, from the arrival of {@code speech_stopped}
 * @param tokens null if the server did not count them
 */
public record Timed(
        Sample.Timing timing,
        @Nullable Double turnEndToFirstAudioMs,
        @Nullable Tokens tokens) {
    /** {@code cached} counts those of the prompt that came from a prefix cache; null if the server does not say. */
    public record Tokens(int prompt, @Nullable Integer cached, int output) {
        /** The strings are JSON pointers into {@code usage}. */
        static @Nullable Tokens of(JsonNode usage, String prompt, String cached, String output) {
            return usage.at(output).isNumber()
                    ? new Tokens(
                            usage.at(prompt).asInt(0),
                            usage.at(cached).isNumber() ? usage.at(cached).asInt(0) : null,
                            usage.at(output).asInt(0))
                    : null;
        }
    }
}
