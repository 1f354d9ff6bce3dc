package dev.antiphon.models;

import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

final class Json {
    private Json() {}

    /** {@code source} names the bytes in the error. */
    static JsonNode parse(byte[] bytes, String source) {
        try {
            JsonNode tree = JsonMapper.shared().readTree(bytes);
            if (tree.isMissingNode()) {
                throw new ModelException(source + " is empty");
            }
            return tree;
        } catch (JacksonException e) {
            throw new ModelException(source + " is not valid JSON", e);
        }
    }

    static String write(Object value) {
        return JsonMapper.shared().writeValueAsString(value);
    }
}
