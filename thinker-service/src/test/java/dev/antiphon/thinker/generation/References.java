package dev.antiphon.thinker.generation;

import dev.antiphon.models.ModelFiles;
import dev.antiphon.models.ModelStore;
import dev.antiphon.testing.Fixtures;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What {@code scripts/references} got from transformers, and the models that it ran. */
final class References {
    private static final Path FOLDER = Fixtures.root().resolve("thinker-service/src/test/resources");

    static final JsonNode SMOLLM = JsonMapper.shared().readTree(FOLDER.resolve("smollm2.json"));
    static final JsonNode SMOLVLM = JsonMapper.shared().readTree(FOLDER.resolve("smolvlm.json"));
    static final JsonNode TINY = ofTiny("llama");
    static final JsonNode TOOL_PROMPTS = JsonMapper.shared().readTree(FOLDER.resolve("tool-prompts.json"));

    private References() {}

    static ModelFiles smolLm() {
        return ModelStore.fromEnvironment().open("HuggingFaceTB/SmolLM2-135M-Instruct");
    }

    static ModelFiles smolVlm() {
        return ModelStore.fromEnvironment().open("HuggingFaceTB/SmolVLM-256M-Instruct");
    }

    static ModelFiles tiny() {
        return tiny("llama");
    }

    /** The small random checkpoint of a model type. */
    static ModelFiles tiny(String type) {
        return ModelStore.fromEnvironment().open(FOLDER.resolve("tiny-" + type).toString());
    }

    static JsonNode ofTiny(String type) {
        return JsonMapper.shared().readTree(FOLDER.resolve("tiny-" + type + ".json"));
    }

    static List<Message> messages() {
        return messages(SMOLLM);
    }

    static List<Message> messages(JsonNode reference) {
        return reference
                .get("messages")
                .valueStream()
                .map(m -> new Message(m.get("role").asString(), m.get("content").asString()))
                .toList();
    }

    static int[] ints(JsonNode array) {
        return array.valueStream().mapToInt(JsonNode::asInt).toArray();
    }
}
