package dev.antiphon.gateway.listening;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.antiphon.testing.Fixtures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Silero as its makers ship it, in the Python package {@code silero-vad}. */
final class SileroFile {
    /** Importing the package would need torch. */
    private static final String FIND = "import importlib.util as u; print(u.find_spec('silero_vad').origin)";

    private SileroFile() {}

    static Path path() {
        try {
            Process python = new ProcessBuilder(Fixtures.python().toString(), "-c", FIND).start();
            Path origin = Path.of(new String(python.getInputStream().readAllBytes(), UTF_8).strip());
            Path file = origin.resolveSibling("data/silero_vad.onnx");
            Fixtures.require(Files.isRegularFile(file), "scripts/requirements-test-files.txt is not installed");
            return file;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
