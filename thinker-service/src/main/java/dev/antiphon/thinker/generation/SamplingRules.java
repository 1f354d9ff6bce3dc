package dev.antiphon.thinker.generation;

import dev.antiphon.models.Tokenizer;
import dev.antiphon.thinker.generation.RefusedException.Reason;
import dev.antiphon.thinker.generation.Request.Purpose;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Checks how a request asks to be sampled, and fills in the rest. */
record SamplingRules(
        Defaults defaults, Set<Integer> stopTokens, int defaultMaxTokens, int vocabulary, Tokenizer tokenizer) {
    /** {@code room} is the tokens that the context has left. */
    Sequence.Settings settings(Request request, int room) {
        Request.Sampling sampling = request.sampling();
        float temperature = Objects.requireNonNullElse(sampling.temperature(), defaults.temperature());
        float topP = Objects.requireNonNullElse(sampling.topP(), defaults.topP());
        int maxTokens = Objects.requireNonNullElse(sampling.maxTokens(), defaultMaxTokens);
        if (!(Float.isFinite(temperature) && temperature >= 0 && topP >= 0 && topP <= 1 && maxTokens > 0)) {
            throw new RefusedException(
                    Reason.INVALID, "temperature must be at least 0, top_p from 0 to 1, and max_tokens at least 1");
        }
        long seed = Objects.requireNonNullElseGet(sampling.seed(), ThreadLocalRandom.current()::nextLong);
        int tokens = request.purpose() == Purpose.PREFILL ? 0 : Math.min(maxTokens, room);
        return new Sequence.Settings(
                temperature,
                topP,
                seed,
                tokens,
                request.purpose() == Purpose.SPEECH,
                barringCalls(request, barringEnds(checked(sampling.penalties()))),
                logprobs(sampling.topLogprobs()));
    }

    private Penalties barringEnds(Penalties penalties) {
        if (!penalties.ignoreEos()) {
            return penalties;
        }
        Map<Integer, Float> bias = new HashMap<>(penalties.bias());
        stopTokens.stream().filter(token -> token >= 0 && token < vocabulary).forEach(token -> bias.put(token, -100f));
        return new Penalties(penalties.frequency(), penalties.presence(), bias);
    }

    /** A model imitates the calls in its history even with no tool on offer, and such a call would be spoken. */
    private Penalties barringCalls(Request request, Penalties penalties) {
        if (!request.tools().offered().isEmpty()
                || request.messages().stream().allMatch(m -> m.calls().isEmpty())) {
            return penalties;
        }
        Map<Integer, Float> bias = new HashMap<>(penalties.bias());
        bias.putIfAbsent(tokenizer.encode(Tools.CALL_START)[0], -100f);
        return new Penalties(penalties.frequency(), penalties.presence(), bias);
    }

    /** A GPU would write wherever a wrong id pointed. */
    private Penalties checked(Penalties penalties) {
        for (int token : penalties.bias().keySet()) {
            if (token < 0 || token >= vocabulary) {
                throw new RefusedException(
                        Reason.INVALID,
                        "logit_bias names the token %d, and the model's are 0 to %d".formatted(token, vocabulary - 1));
            }
        }
        if (!Float.isFinite(penalties.frequency() + penalties.presence())
                || !penalties.bias().values().stream().allMatch(Float::isFinite)) {
            throw new RefusedException(Reason.INVALID, "penalties and biases must be finite");
        }
        return penalties;
    }

    private static int logprobs(@Nullable Integer alternatives) {
        if (alternatives != null && (alternatives < 0 || alternatives > LogprobPass.MOST_ALTERNATIVES)) {
            throw new RefusedException(
                    Reason.INVALID, "top_logprobs must be from 0 to " + LogprobPass.MOST_ALTERNATIVES);
        }
        return alternatives == null ? 0 : 1 + alternatives;
    }
}
