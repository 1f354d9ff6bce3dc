package dev.antiphon.stage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class YamlFileLoaderTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"\"MARKER", "*MARKER", "!MARKER x", "@MARKER", "MARKER: x", "[MARKER", "MARKER\nkey: MARKER"})
    void aMistakeIsPlacedAndItsLineIsNotQuoted(String value, @TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("application.yaml"), "port: 1\nkey: " + value);

        for (String location : List.of(file.toString(), folder + "/")) {
            assertThat(Throwables.getStackTraceAsString(catchThrowable(() -> PropertiesFileLoaderTest.read(location))))
                    .containsPattern("application.yaml is not valid YAML at line [23]")
                    .doesNotContain("MARKER");
        }
    }
}
