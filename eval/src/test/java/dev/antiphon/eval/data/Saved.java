package dev.antiphon.eval.data;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.audio.Wav;
import dev.antiphon.eval.UsageException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Files that a test saves in its folder. */
record Saved(Path folder) {
    static void assertRefused(ThrowingCallable reading, String... words) {
        assertThatThrownBy(reading)
                .isInstanceOf(UsageException.class)
                .hasMessageContainingAll(words)
                .hasMessageNotContaining("\n");
    }

    DataSets sets() {
        return sets(Integer.MAX_VALUE);
    }

    DataSets sets(int limit) {
        return new DataSets(folder.resolve(".scratch"), limit);
    }

    Path text(String name, String text) {
        return bytes(name, text.getBytes(StandardCharsets.UTF_8));
    }

    Path wav(String name, int samples) {
        return bytes(name, Wav.write(new byte[2 * samples], 16_000));
    }

    Path bytes(String name, byte[] bytes) {
        try {
            Files.createDirectories(folder.resolve(name).getParent());
            return Files.write(folder.resolve(name), bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
