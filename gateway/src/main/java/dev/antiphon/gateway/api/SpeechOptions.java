package dev.antiphon.gateway.api;

import dev.antiphon.gateway.turn.Task;
import dev.antiphon.gateway.turn.VoiceCatalogue;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/**
 * How to speak, as the speech route and the speech socket are both told.
 *
 * @param timed whether word times were asked for
 * @param instructed whether there were instructions, which no Piper voice can follow
 */
record SpeechOptions(Task.Voicing voicing, boolean timed, boolean instructed) {
    private static final int MOST_PRONUNCIATIONS = 1_000;
    private static final int LONGEST_ENTRY = 200;

    static SpeechOptions read(Fields fields, VoiceCatalogue voices) {
        Task.Voicing voicing = new Task.Voicing(
                voices.choose(Voices.read(fields), fields.string("model").orElse("")),
                fields.number("speed", 0.25, 4).orElse(null),
                fields.seed().orElse(null),
                pronunciations(fields),
                true,
                fields.language());
        List<String> granularities = fields.strings("timestamp_granularities").orElse(List.of());
        for (String granularity : granularities) {
            if (!granularity.equals("word")) {
                throw fields.unsupportedValue("timestamp_granularities", granularity, List.of("word"));
            }
        }
        fields.ignore("user");
        return new SpeechOptions(
                voicing,
                !granularities.isEmpty(),
                !fields.string("instructions").orElse("").isBlank());
    }

    private static Map<String, String> pronunciations(Fields fields) {
        String param = fields.param("pronunciations");
        ObjectNode given = fields.objectOrEmpty("pronunciations").tree();
        if (given.size() > MOST_PRONUNCIATIONS) {
            throw ApiException.invalid(param, "'" + param + "' may hold at most " + MOST_PRONUNCIATIONS + " words");
        }
        Map<String, String> pronunciations = new LinkedHashMap<>();
        given.forEachEntry((word, respelling) -> {
            if (!fits(word) || !fits(respelling.stringValue(""))) {
                throw ApiException.invalid(
                        param,
                        "'" + param + "' must give each written word its respelling, both as text of 1 to "
                                + LONGEST_ENTRY + " characters, which entry " + (pronunciations.size() + 1)
                                + " does not");
            }
            pronunciations.put(word, respelling.stringValue());
        });
        return pronunciations;
    }

    private static boolean fits(String text) {
        return !text.isBlank() && text.length() <= LONGEST_ENTRY;
    }
}
