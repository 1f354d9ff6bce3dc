package dev.antiphon.gateway.api;

import dev.antiphon.gateway.turn.Stop;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The field {@code speech_stop}, which every route that speaks has among its extensions. */
final class StopJson {
    private StopJson() {}

    /** Adds nothing to a turn whose talker did not come to its end. */
    static ObjectNode with(ObjectNode json, @Nullable Stop stop) {
        if (stop != null) {
            ObjectNode field = json.putObject("speech_stop").put("reason", word(stop.reason()));
            Stop.Drain drain = stop.drain();
            if (drain != null) {
                field.put("kind", word(drain.kind()))
                        .put("policy", word(drain.policy()))
                        .put("drained_ms", drain.drainedMs());
            }
        }
        return json;
    }

    static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
