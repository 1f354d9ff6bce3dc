package dev.antiphon.thinker.generation;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to reply to, and how.
 *
 * @param fitContext whether to drop old messages rather than refuse too many
 * @param cacheSalt it shares cached prefixes only with requests that have the same
 */
public record Request(
        List<Message> messages, Tools tools, Sampling sampling, Purpose purpose, boolean fitContext, String cacheSalt) {
    public Request(List<Message> messages, Tools tools, Sampling sampling, Purpose purpose, boolean fitContext) {
        this(messages, tools, sampling, purpose, fitContext, "");
    }

    /**
     * A null takes the default.
     *
     * @param stop the reply ends before the first of these texts
     * @param topLogprobs null for no {@link Output.Logprobs}; otherwise how many alternatives each has
     */
    public record Sampling(
            @Nullable Float temperature,
            @Nullable Float topP,
            @Nullable Long seed,
            @Nullable Integer maxTokens,
            List<String> stop,
            Penalties penalties,
            @Nullable Integer topLogprobs) {
        public Sampling(
                @Nullable Float temperature, @Nullable Float topP, @Nullable Long seed, @Nullable Integer maxTokens) {
            this(temperature, topP, seed, maxTokens, List.of(), Penalties.NONE, null);
        }
    }

    public enum Purpose {
        TEXT,
        /** A listener waits for this reply's audio. */
        SPEECH,
        /** No reply is wanted: the messages only go into the prefix cache. */
        PREFILL
    }
}
