package dev.antiphon.gateway.api;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

final class Voices {

    private Voices() {}

    /** Reads {@code voice}, a name or {@code {id}}. Null if there is none. */
    static @Nullable String read(Fields fields) {
        Optional<String> name = fields.node("voice").filter(JsonNode::isObject).isPresent()
                ? fields.object("voice").map(voice -> voice.requiredString("id"))
                : fields.string("voice");
        return name.filter(voice -> !voice.isEmpty()).orElse(null);
    }
}
