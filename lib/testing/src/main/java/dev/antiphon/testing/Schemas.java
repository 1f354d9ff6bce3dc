package dev.antiphon.testing;

import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Holds result files to the published JSON Schemas. Those allow unknown fields, since later versions add some. Here they
 * do not, so that no field goes undescribed.
 */
public final class Schemas {
    private static final Path FOLDER = Fixtures.root().resolve("eval/src/main/resources/dev/antiphon/eval/schemas");
    private static final String BASE = "memory:/schemas/";
    private static final SchemaRegistry REGISTRY = SchemaRegistry.withDefaultDialect(
            SpecificationVersion.DRAFT_2020_12, registry -> registry.schemas(closedSchemas()));

    private Schemas() {}

    /** Fails unless the JSON fits {@code NAME.schema.json}. */
    public static void assertValid(String name, String json) {
        List<String> faults = faults(name, json);
        if (!faults.isEmpty()) {
            throw new AssertionError("not a valid " + name + " file: " + faults);
        }
    }

    public static List<String> faults(String name, String json) {
        return REGISTRY
                .getSchema(SchemaLocation.of(BASE + name + ".schema.json"))
                .validate(json, InputFormat.JSON)
                .stream()
                .map(Object::toString)
                .toList();
    }

    private static Map<String, String> closedSchemas() {
        try (Stream<Path> files = Files.list(FOLDER)) {
            return files.collect(Collectors.toMap(file -> BASE + file.getFileName(), file -> {
                JsonNode schema = JsonMapper.shared().readTree(file);
                close(schema);
                return schema.toString();
            }));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void close(JsonNode node) {
        node.forEach(Schemas::close);
        if (node instanceof ObjectNode schema
                && schema.has("properties")
                && schema.has("type")
                && !schema.has("additionalProperties")) {
            schema.put("additionalProperties", false);
        }
    }
}
