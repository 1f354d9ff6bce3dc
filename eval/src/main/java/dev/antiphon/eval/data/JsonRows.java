package dev.antiphon.eval.data;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads JSON objects one at a time: a line each, spread over lines, or in one array. */
final class JsonRows {
    /** Python writes NaN for what a table lacks. */
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private JsonRows() {}

    /** @param reader says whether it wants another row */
    static void read(Path file, Predicate<Row> reader) throws IOException {
        try (JsonParser parser = MAPPER.createParser(Files.newInputStream(file))) {
            String place = "";
            try {
                for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                    if (token == JsonToken.START_ARRAY || token == JsonToken.END_ARRAY) {
                        continue;
                    }
                    place = "line " + parser.currentTokenLocation().getLineNr();
                    if (token != JsonToken.START_OBJECT) {
                        throw Inputs.fault(file, place, "a record must be a JSON object, in braces");
                    }
                    Map<String, Object> cells = new LinkedHashMap<>();
                    flatten("", MAPPER.readTree(parser), cells);
                    if (!reader.test(new Row(file, place, cells))) {
                        return;
                    }
                    place = "";
                }
            } catch (JacksonException e) {
                throw Inputs.fault(
                        file,
                        place.isEmpty() ? "line " + parser.currentLocation().getLineNr() : place,
                        "the record is not valid JSON: "
                                + e.getOriginalMessage().replaceFirst("(?s) \\(start marker.*", ""));
            }
        }
    }

    private static void flatten(String prefix, JsonNode object, Map<String, Object> cells) {
        object.forEachEntry((name, value) -> {
            String key = prefix + Row.key(name);
            if (value.isObject()) {
                flatten(key + ".", value, cells);
            } else {
                cells.put(
                        key,
                        value.isArray()
                                ? value.valueStream().map(JsonRows::text).toList()
                                : text(value));
            }
        });
    }

    private static String text(JsonNode value) {
        if (value.isNull() || (value.isDouble() && Double.isNaN(value.doubleValue()))) {
            return "";
        }
        return value.isString() ? value.stringValue() : value.toString();
    }
}
