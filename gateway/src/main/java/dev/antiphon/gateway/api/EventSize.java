package dev.antiphon.gateway.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Keeps every event within what the strictest clients take. Only the event is cut, never what the conversation holds. */
final class EventSize {
    static final int LIMIT_BYTES = 64 << 10;

    /** Ids and names are never cut. */
    private static final int SHORT_TEXT = 512;

    private EventSize() {}

    static String fit(ObjectNode event) {
        byte[] json = Json.bytes(event);
        for (int keep = LIMIT_BYTES / 2; json.length >= LIMIT_BYTES; keep /= 2) {
            shorten(event, keep);
            json = Json.bytes(event);
        }
        return new String(json, UTF_8);
    }

    /** Drops audio, cuts texts to {@code keep} characters and, when that has not been enough, empties what is long. */
    private static void shorten(JsonNode node, int keep) {
        node.forEach(child -> shorten(child, keep));
        if (node instanceof ObjectNode object) {
            for (String name : List.copyOf(object.propertyNames())) {
                JsonNode value = object.get(name);
                int length = Math.max(keep, SHORT_TEXT);
                if (value.isString() && name.equals("audio")) {
                    object.remove(name);
                } else if (value.isString() && value.stringValue().length() > length) {
                    int end =
                            Character.isLowSurrogate(value.stringValue().charAt(length - 1)) ? length - 2 : length - 1;
                    object.put(name, value.stringValue().substring(0, end) + "…");
                } else if (keep < SHORT_TEXT
                        && value instanceof ArrayNode array
                        && Json.bytes(array).length > LIMIT_BYTES / 4) {
                    array.removeAll();
                } else if (keep == 0
                        && value instanceof ObjectNode inner
                        && Json.bytes(inner).length > LIMIT_BYTES / 4) {
                    inner.removeAll();
                }
            }
        }
    }
}
