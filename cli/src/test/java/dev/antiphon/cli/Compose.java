package dev.antiphon.cli;

import dev.antiphon.testing.Fixtures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** The compose files, as Docker Compose itself resolves them. */
final class Compose {
    private Compose() {}

    /** It sees only {@code variables}, and no {@code .env}. Each override is a name in {@code deploy/compose}. */
    static Child.Result config(Path folder, Map<String, String> variables, String... overrides)
            throws IOException, InterruptedException {
        ProcessBuilder builder =
                new ProcessBuilder(Fixtures.compose().toString(), "--env-file=/dev/null", "--file=docker-compose.yml");
        for (String override : overrides) {
            builder.command().add("--file=deploy/compose/" + override + ".yml");
        }
        builder.command().addAll(List.of("config", "--format=json"));
        builder.environment().clear();
        builder.environment().put("HOME", folder.toString());
        builder.environment().putAll(variables);
        return new Child(builder.directory(Fixtures.root().toFile()), folder).finish();
    }

    static JsonNode services(Path folder, Map<String, String> variables, String... overrides)
            throws IOException, InterruptedException {
        return Json.MAPPER
                .readTree(config(folder, variables, overrides).output())
                .path("services");
    }

    /** Without the variables that stay unset. */
    static Map<String, String> environment(JsonNode service) {
        Map<String, String> environment = new TreeMap<>();
        service.path("environment").forEachEntry((name, value) -> {
            if (!value.isNull()) {
                environment.put(name, value.asString());
            }
        });
        return environment;
    }

    static List<String> strings(JsonNode array) {
        return array.valueStream().map(JsonNode::asString).toList();
    }
}
