package dev.antiphon.thinker.generation;

import dev.antiphon.engine.HostMatrix;
import dev.antiphon.models.ModelException;
import tools.jackson.databind.JsonNode;

/**
 * The frequencies of rotary position embedding. Llama 3 stretches its context by slowing down, by {@code factor}, those
 * that turn fewer than {@code lowTurns} times over the context that it was first trained on, and blends up to {@code
 * highTurns}. A factor of 1 leaves them all alone.
 */
record Rotary(double base, double factor, double lowTurns, double highTurns, int trainedPositions) {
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
            case "default" -> new Rotary(base, 1, 1, 4, 1);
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

    /** [positions × headSize]: each position's cosines, then its sines. */
    HostMatrix angles(int positions, int headSize) {
        int half = headSize / 2;
        float[] table = new float[positions * headSize];
        for (int i = 0; i < half; i++) {
            double frequency = Math.pow(base, -(double) i / half);
            double turns = trainedPositions * frequency / (2 * Math.PI);
            double kept = Math.clamp((turns - lowTurns) / (highTurns - lowTurns), 0, 1);
            double scaled = frequency * (kept + (1 - kept) / factor);
            for (int position = 0; position < positions; position++) {
                table[position * headSize + i] = (float) Math.cos(position * scaled);
                table[position * headSize + half + i] = (float) Math.sin(position * scaled);
            }
        }
        return HostMatrix.of(positions, headSize, table);
    }
}
