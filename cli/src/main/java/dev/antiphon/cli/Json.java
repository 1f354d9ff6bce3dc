package dev.antiphon.cli;

import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

final class Json {
    static final JsonMapper MAPPER = JsonMapper.shared();

    private Json() {}

    /** Its {@code toString} is one line of JSON, with the keys in the order they were put. */
    static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }
}
