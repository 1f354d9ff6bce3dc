package dev.antiphon.eval.data;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A recording, picture or video of a data set. It stays on disk until it is sent.
 *
 * @param type such as {@code audio/wav}
 */
public record Media(Path file, String type) {
    public byte[] read() {
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read " + file.getFileName(), e);
        }
    }
}
