package dev.antiphon.cli;

import dev.antiphon.testing.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** The instructions that make one target of the Dockerfile, after those of the stages that it is built on. */
record Dockerfile(List<String> instructions) {
    static Dockerfile target(String name) throws IOException {
        Map<String, List<String>> stages = new HashMap<>();
        List<String> current = new ArrayList<>();
        String text = Files.readString(Fixtures.root().resolve("Dockerfile"));
        for (String line : text.replace("\\\n", "").lines().toList()) {
            if (line.startsWith("FROM ")) {
                List<String> words = List.of(line.split(" ", -1)).reversed(); // FROM … BASE AS NAME
                current = new ArrayList<>(stages.getOrDefault(words.get(2), List.of()));
                stages.put(words.getFirst(), current);
            }
            current.add(line);
        }
        return new Dockerfile(Objects.requireNonNull(stages.get(name), "there is no target named " + name));
    }

    List<String> argumentsOf(String keyword) {
        return instructions.stream()
                .filter(line -> line.startsWith(keyword + " "))
                .map(line -> line.substring(keyword.length() + 1))
                .toList();
    }

    Map<String, String> environment() {
        return argumentsOf("ENV").stream()
                .map(variable -> variable.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    }

    List<String> entryPoint() {
        return Compose.strings(Json.MAPPER.readTree(argumentsOf("ENTRYPOINT").getLast()));
    }
}
