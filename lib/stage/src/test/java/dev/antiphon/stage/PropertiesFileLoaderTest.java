package dev.antiphon.stage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.context.config.ConfigDataEnvironmentPostProcessor;
import org.springframework.core.env.Environment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;

class PropertiesFileLoaderTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"UTF-8, false", "UTF-8, true", "UTF-16LE, true", "windows-1252, false"})
    void aFileIsReadHoweverItWasSaved(Charset charset, boolean marked) throws IOException {
        String text = (marked ? "\uFEFF" : "") + "key=secret\r\nvoice=café\r\nescaped=caf\\u00e9\r\n";
        Path file = Files.writeString(folder.resolve("application.properties"), text, charset);

        for (String location : List.of(file.toString(), folder + "/")) {
            Environment settings = read(location);
            assertThat(settings.getProperty("key")).isEqualTo("secret");
            assertThat(settings.getProperty("voice")).isEqualTo("café");
            assertThat(settings.getProperty("escaped")).isEqualTo("café");
        }
    }

    @Test
    void whatIsNotTextIsRefusedByName() throws IOException {
        Path file = Files.write(folder.resolve("binary.properties"), new byte[] {1, 2, 3, 4, 5});

        assertThatThrownBy(() -> read(file.toString()))
                .rootCause()
                .hasMessageStartingWith("binary.properties is not text");
    }

    static Environment read(String location) {
        var environment = new StandardEnvironment();
        environment
                .getPropertySources()
                .addFirst(new MapPropertySource("flags", Map.of("spring.config.location", "file:" + location)));
        ConfigDataEnvironmentPostProcessor.applyTo(environment);
        return environment;
    }
}
