package dev.antiphon.thinker.generation;

import dev.antiphon.engine.layers.Rotary;
import dev.antiphon.engine.layers.StackShape;
import dev.antiphon.models.ModelException;
import dev.antiphon.models.ModelFiles;
import tools.jackson.databind.JsonNode;

/** The shape of a checkpoint, from its {@code config.json}. */
record LlamaConfig(
        Architecture architecture,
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
        Rotary rotary,
        boolean sees) {

    /** What transformers takes when none is named, whatever the width. */
    private static final int QWEN3_HEAD_SIZE = 128;

    static LlamaConfig read(ModelFiles files) {
        JsonNode whole = files.json("config.json");
        JsonNode config = Architecture.languageModel(whole);
        Architecture architecture = Architecture.read(files.name(), config);
        int width = size(files, config, "hidden_size");
        int heads = size(files, config, "num_attention_heads");
        int kvHeads = config.hasNonNull("num_key_value_heads") ? size(files, config, "num_key_value_heads") : heads;
        int usualHeadSize = architecture == Architecture.QWEN3 ? QWEN3_HEAD_SIZE : width / heads;
        int headSize = config.hasNonNull("head_dim") ? size(files, config, "head_dim") : usualHeadSize;
        if (heads % kvHeads != 0) {
            throw new ModelException("config.json of %s has %d attention heads, which its %d KV heads do not divide"
                    .formatted(files.name(), heads, kvHeads));
        }
        if (headSize == 0 || headSize % 2 != 0) {
            throw new ModelException("config.json of %s has heads of %d elements, and RoPE turns them in pairs"
                    .formatted(files.name(), headSize));
        }
        return new LlamaConfig(
                architecture,
                size(files, config, "num_hidden_layers"),
                width,
                size(files, config, "intermediate_size"),
                heads,
                kvHeads,
                headSize,
                size(files, config, "vocab_size"),
                size(files, config, "max_position_embeddings"),
                (float) config.path("rms_norm_eps").asDouble(1e-6),
                config.path("tie_word_embeddings").asBoolean(false),
                RotaryConfig.read(files.name(), config),
                Architecture.sees(whole));
    }

    /** What the names of the weights start with, but for the head's. */
    String prefix() {
        return sees ? "model.text_model." : "model.";
    }

    StackShape stack() {
        return new StackShape(
                layers,
                width,
                feedForward,
                heads,
                kvHeads,
                headSize,
                normEpsilon,
                rotary,
                architecture == Architecture.QWEN3,
                architecture == Architecture.QWEN2);
    }

    /** About how many a token is multiplied by. */
    long weights() {
        long layer = 2L * stack().queryWidth() + 2L * stack().kvWidth() + 3L * feedForward;
        return width * (layers * layer + vocabulary);
    }

    private static int size(ModelFiles files, JsonNode config, String name) {
        int size = config.path(name).asInt(0);
        if (size <= 0) {
            throw new ModelException("config.json of " + files.name() + " has no positive " + name);
        }
        return size;
    }
}
