package dev.antiphon.thinker.generation;

import java.util.Map;

/**
 * Changes to the logits before each draw, by OpenAI's formula. Only the reply's own tokens count, not the prompt's.
 *
 * @param frequency taken off a token for each time that the reply has it
 * @param presence taken off a token once, if the reply has it
 * @param bias added, by token id
 * @param ignoreEos whether the tokens that end a reply are barred, which {@link SamplingRules} turns into a bias
 */
public record Penalties(float frequency, float presence, Map<Integer, Float> bias, boolean ignoreEos) {
    public static final Penalties NONE = new Penalties(0, 0, Map.of());

    public Penalties(float frequency, float presence, Map<Integer, Float> bias) {
        this(frequency, presence, bias, false);
    }

    /** Whether a token's change depends on the reply so far. */
    boolean countsTokens() {
        return frequency != 0 || presence != 0;
    }

    /** What is added to the logit of a token that the reply has {@code count} times. */
    float change(int token, int count) {
        return bias.getOrDefault(token, 0f) - count * frequency - (count > 0 ? presence : 0);
    }
}
