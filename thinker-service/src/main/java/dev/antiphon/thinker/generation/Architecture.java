package dev.antiphon.thinker.generation;

import dev.antiphon.models.ModelException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The model types that {@link Llama} runs, and the variants of them that it does not. */
enum Architecture {
    LLAMA,
    /** Llama with biases on its queries, keys and values. */
    QWEN2,
    /** Llama with a norm on each head of its queries and keys. */
    QWEN3;

    /** These put a vision tower before one of the others. */
    private static final List<String> SEEING_TYPES = List.of("idefics3", "smolvlm");

    static boolean sees(JsonNode config) {
        return SEEING_TYPES.contains(config.path("model_type").asString(""));
    }

    /** The language model's part of {@code config.json}. The whole says whether weights are tied or quantised. */
    static JsonNode languageModel(JsonNode config) {
        if (!sees(config)) {
            return config;
        }
        ObjectNode text = JsonMapper.shared().createObjectNode().put("model_type", LLAMA.type());
        config.path("text_config").forEachEntry(text::set);
        text.put("tie_word_embeddings", config.path("tie_word_embeddings").asBoolean(false));
        if (config.hasNonNull("quantization_config")) {
            text.set("quantization_config", config.get("quantization_config"));
        }
        return text;
    }

    /** Refuses, by name, all in {@code config.json} that would otherwise load and then compute something else. */
    static Architecture read(String model, JsonNode config) {
        String type = config.path("model_type").asString("unknown");
        Architecture architecture = Arrays.stream(values())
                .filter(known -> known.type().equals(type))
                .findFirst()
                .orElseThrow(() -> new ModelException(
                        "%s is a %s model, and the thinker runs only these types: %s".formatted(model, type, types())));
        List<String> classes = strings(config.path("architectures"));
        if (!classes.isEmpty() && classes.stream().noneMatch(name -> name.endsWith("ForCausalLM"))) {
            throw new ModelException(model + " is a " + classes.getFirst() + ", which does not write text");
        }
        String activation = config.path("hidden_act").asString("silu");
        if (!activation.equals("silu")) {
            throw new ModelException(model + " uses the activation " + activation + "; only silu is supported");
        }
        if (config.hasNonNull("quantization_config")) {
            throw new ModelException("%s is quantised (%s), which is not supported; choose its unquantised weights"
                    .formatted(
                            model,
                            config.at("/quantization_config/quant_method").asString("no method named")));
        }
        if (architecture != LLAMA && slides(config)) {
            throw new ModelException(model + " uses sliding-window attention, which is not supported");
        }
        return architecture;
    }

    /** Qwen's checkpoints name a window even where no layer has one. The defaults are those of transformers. */
    private static boolean slides(JsonNode config) {
        if (config.hasNonNull("layer_types")) {
            return strings(config.path("layer_types")).contains("sliding_attention");
        }
        return config.path("use_sliding_window").asBoolean(false)
                && !config.path("sliding_window").isNull()
                && config.path("max_window_layers").asInt(28)
                        < config.path("num_hidden_layers").asInt(0);
    }

    private static List<String> strings(JsonNode array) {
        return array.valueStream().map(value -> value.asString("")).toList();
    }

    private static String types() {
        return Stream.concat(Arrays.stream(values()).map(Architecture::type), SEEING_TYPES.stream())
                .collect(Collectors.joining(", "));
    }

    private String type() {
        return name().toLowerCase(Locale.ROOT);
    }
}
