package dev.antiphon.thinker.generation;

import dev.antiphon.models.ModelFiles;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** How a model asks to be sampled, and the tokens with which it ends a turn. */
record Defaults(float temperature, float topP, Set<Integer> stopTokens) {
    private static final String FILE = "generation_config.json";

    /** Small models ramble at a temperature of 1, and repeat themselves at 0. */
    private static final double TEMPERATURE = 0.2;

    static Defaults read(ModelFiles files) {
        JsonNode config = files.json(files.has(FILE) ? FILE : "config.json");
        JsonNode stop = config.path("eos_token_id");
        return new Defaults(
                (float) config.path("temperature").asDouble(TEMPERATURE),
                (float) config.path("top_p").asDouble(1),
                (stop.isArray() ? stop.valueStream() : Stream.of(stop))
                        .filter(JsonNode::isInt)
                        .map(JsonNode::asInt)
                        .collect(Collectors.toUnmodifiableSet()));
    }
}
