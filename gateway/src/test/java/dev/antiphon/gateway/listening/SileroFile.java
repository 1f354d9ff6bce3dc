package dev.antiphon.gateway.listening;

import dev.antiphon.testing.Fixtures;
import java.nio.file.Path;

/** Silero as its makers ship it, in the Python package {@code silero-vad}. */
final class SileroFile {
    private SileroFile() {}

    static Path path() {
        return Fixtures.packageFile("silero_vad", "data/silero_vad.onnx");
    }
}
