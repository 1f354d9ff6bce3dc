package dev.antiphon.eval.result;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;

/** Writes what a run leaves behind. A kill leaves the old file or the new one, and never half of either. */
public final class JsonFiles {
    public static final JsonMapper MAPPER = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .build();

    private JsonFiles() {}

    public static void write(Path file, Object value) throws IOException {
        writeText(file, MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(value) + "\n");
    }

    public static void writeText(Path file, String text) throws IOException {
        Path partial = file.resolveSibling(file.getFileName() + ".partial");
        // Unlike writeString, this lets half a surrogate pair through, as a question mark.
        Files.write(partial, text.getBytes(UTF_8));
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    }
}
