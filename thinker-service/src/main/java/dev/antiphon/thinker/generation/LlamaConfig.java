package dev.antiphon.thinker.generation;

import dev.antiphon.models.ModelException;
import dev.antiphon.models.ModelFiles;
import tools.jackson.databind.JsonNode;

/** The shape of a Llama checkpoint, from its {@code config.json}. */
record LlamaConfig(
        int layers,
        int width,
        int feedForward,
        int heads,
        int kvHeads,
        int headSize,
        int vocabulary,
        int maxPositions,
        float normEpsilon,
        boolean tiedEmbeddings,
        Rotary rotary) {

    static LlamaConfig read(ModelFiles files) {
        JsonNode config = files.json("config.json");
        String type = config.path("model_type").asString("unknown");
        if (!type.equals("llama")) {
            throw new ModelException(files.name() + " is a " + type + " model, and the thinker runs only llama models");
        }
        String activation = config.path("hidden_act").asString("silu");
        if (!activation.equals("silu")) {
            throw new ModelException(files.name() + " uses the activation " + activation + "; only silu is supported");
        }
        int width = size(files, config, "hidden_size");
        int heads = size(files, config, "num_attention_heads");
        return new LlamaConfig(
                size(files, config, "num_hidden_layers"),
                width,
                size(files, config, "intermediate_size"),
                heads,
                config.hasNonNull("num_key_value_heads") ? size(files, config, "num_key_value_heads") : heads,
                config.hasNonNull("head_dim") ? size(files, config, "head_dim") : width / heads,
                size(files, config, "vocab_size"),
                size(files, config, "max_position_embeddings"),
                (float) config.path("rms_norm_eps").asDouble(1e-6),
                config.path("tie_word_embeddings").asBoolean(false),
                Rotary.read(files.name(), config));
    }

    int queryWidth() {
        return heads * headSize;
    }

    int kvWidth() {
        return kvHeads * headSize;
    }

    private static int size(ModelFiles files, JsonNode config, String name) {
        int size = config.path(name).asInt(0);
        if (size <= 0) {
            throw new ModelException("config.json of " + files.name() + " has no positive " + name);
        }
        return size;
    }
}
