package dev.antiphon.gateway.api;

import dev.antiphon.gateway.turn.Origin;
import jakarta.servlet.http.HttpServletRequest;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** What a client may say about the scoring of its turns. */
final class Scoring {
    private static final String HEADER = "X-Antiphon-Score";

    // OpenAI's limits.
    private static final int MOST_KEYS = 16;
    private static final int LONGEST_KEY = 64;
    private static final int LONGEST_VALUE = 512;

    private Scoring() {}

    /** Of an HTTP request's turn, or of all those of the socket that it opens. */
    static Origin origin(HttpServletRequest request, String conversationId) {
        String wish = request.getHeader(HEADER);
        if (wish != null && !wish.strip().equalsIgnoreCase("always")) {
            throw ApiException.invalid(HEADER, "the header " + HEADER + " must be 'always', or be left out");
        }
        return new Origin(conversationId, Map.of(), wish != null, Passes.of(request));
    }

    /** The pairs of the field {@code metadata}, in their order. */
    static Optional<Map<String, String>> metadata(Fields fields) {
        String param = fields.param("metadata");
        return fields.object("metadata").map(metadata -> {
            Map<String, String> pairs = new LinkedHashMap<>();
            for (String name : metadata.tree().propertyNames()) {
                if (name.length() > LONGEST_KEY || pairs.size() == MOST_KEYS) {
                    throw ApiException.invalid(
                            param, "'" + param + "' may hold " + MOST_KEYS + " keys of " + LONGEST_KEY + " characters");
                }
                metadata.string(name, LONGEST_VALUE).ifPresent(value -> pairs.put(name, value));
            }
            return pairs;
        });
    }

    /** Of an HTTP request's turn, with the metadata among its fields. */
    static Origin origin(HttpServletRequest request, Fields fields) {
        return origin(request, "").with(metadata(fields).orElse(Map.of()));
    }
}
