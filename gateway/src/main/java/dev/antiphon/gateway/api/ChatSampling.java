package dev.antiphon.gateway.api;

import dev.antiphon.gateway.turn.Task;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads the fields of a chat request that say how tokens are drawn, and when to stop. */
final class ChatSampling {
    private static final int MAX_STOPS = 16;
    private static final int MAX_STOP_LENGTH = 1000;
    private static final int MAX_BIASES = 1024;
    private static final int MAX_TOP_LOGPROBS = 20;
    private static final Pattern TOKEN_ID = Pattern.compile("\\d{1,9}");

    private ChatSampling() {}

    static Task.Sampling parse(Fields fields) {
        Optional<Long> older = fields.integer("max_tokens", 1, Integer.MAX_VALUE);
        return new Task.Sampling(
                fields.number("temperature", 0, 2).orElse(null),
                fields.number("top_p", 0, 1).orElse(null),
                fields.seed().orElse(null),
                fields.integer("max_completion_tokens", 1, Integer.MAX_VALUE)
                        .or(() -> older)
                        .orElse(null),
                stop(fields),
                new Task.Penalties(
                        penalty(fields, "frequency_penalty"),
                        penalty(fields, "presence_penalty"),
                        bias(fields),
                        fields.flag("ignore_eos")),
                topLogprobs(fields));
    }

    private static List<String> stop(Fields fields) {
        List<String> stops = fields.node("stop").filter(JsonNode::isString).isPresent()
                ? List.of(fields.requiredString("stop"))
                : fields.strings("stop").orElse(List.of());
        if (stops.size() > MAX_STOPS || stops.stream().anyMatch(stop -> stop.length() > MAX_STOP_LENGTH)) {
            throw ApiException.invalid(
                    "stop", "'stop' may hold at most " + MAX_STOPS + " texts of " + MAX_STOP_LENGTH + " characters");
        }
        return stops.stream().filter(stop -> !stop.isEmpty()).toList();
    }

    private static float penalty(Fields fields, String name) {
        return fields.number(name, -2, 2).orElse(0.0).floatValue();
    }

    private static Map<Integer, Float> bias(Fields fields) {
        Fields given = fields.objectOrEmpty("logit_bias");
        Collection<String> ids = given.tree().propertyNames();
        if (ids.size() > MAX_BIASES || !ids.stream().allMatch(TOKEN_ID.asMatchPredicate())) {
            throw ApiException.invalid(
                    "logit_bias", "the keys of 'logit_bias' must be token ids, and at most " + MAX_BIASES);
        }
        Map<Integer, Float> bias = new HashMap<>();
        for (String id : ids) {
            given.number(id, -100, 100).ifPresent(amount -> bias.put(Integer.valueOf(id), amount.floatValue()));
        }
        return bias;
    }

    private static @Nullable Integer topLogprobs(Fields fields) {
        int top = fields.integer("top_logprobs", 0, MAX_TOP_LOGPROBS).orElse(0L).intValue();
        if (fields.flag("logprobs")) {
            return top;
        }
        if (top > 0) {
            throw ApiException.invalid("top_logprobs", "'top_logprobs' needs 'logprobs' to be true");
        }
        return null;
    }
}
