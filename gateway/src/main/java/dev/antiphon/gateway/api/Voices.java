package dev.antiphon.gateway.api;

import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

final class Voices {
    private static final Set<String> MEAN_THE_DEFAULT = Set.of(
            "", "default", "alloy", "ash", "ballad", "cedar", "coral", "echo", "fable", "marin", "nova", "onyx", "sage",
            "shimmer", "verse");

    private Voices() {}

    /** Reads {@code voice}, a name or {@code {id}}. Null means the talker's own, as each of OpenAI's names does. */
    static @Nullable String read(Fields fields) {
        Optional<String> name = fields.node("voice").filter(JsonNode::isObject).isPresent()
                ? fields.object("voice").map(voice -> voice.requiredString("id"))
                : fields.string("voice");
        return name.filter(voice -> !MEAN_THE_DEFAULT.contains(voice.toLowerCase(Locale.ROOT)))
                .orElse(null);
    }
}
