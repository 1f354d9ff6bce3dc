package dev.antiphon.thinker.generation;

import dev.antiphon.engine.layers.Rotary;
import dev.antiphon.models.ModelException;
import tools.jackson.databind.JsonNode;

/** Reads RoPE's settings, wherever a version of transformers puts them. */
final class RotaryConfig {
    private RotaryConfig() {}

    static Rotary read(String model, JsonNode config) {
        // transformers 5 moved rope_theta and rope_scaling into rope_parameters. A rope_scaling added later still wins.
        JsonNode parameters = config.path("rope_parameters");
        JsonNode scaling = config.path("rope_scaling").isEmpty() ? parameters : config.path("rope_scaling");
        double base = setting("rope_theta", 10_000, scaling, config, parameters);
        if (setting("partial_rotary_factor", 1, scaling, config) != 1) {
            throw new ModelException(model + " uses partial RoPE, which is not supported");
        }
        String type = scaling.path("rope_type").asString(scaling.path("type").asString("default"));
        return switch (type) {
            case "default" -> Rotary.unscaled(base);
            case "llama3" ->
                new Rotary(
                        base,
                        scaling.path("factor").asDouble(8),
                        scaling.path("low_freq_factor").asDouble(1),
                        scaling.path("high_freq_factor").asDouble(4),
                        scaling.path("original_max_position_embeddings").asInt(8192));
            default -> throw new ModelException(model + " uses " + type + " RoPE scaling, which is not supported");
        };
    }

    /** From the first of {@code places} that has it. */
    private static double setting(String name, double otherwise, JsonNode... places) {
        for (JsonNode place : places) {
            if (place.hasNonNull(name)) {
                return place.path(name).asDouble(otherwise);
            }
        }
        return otherwise;
    }
}
