package dev.antiphon.audio;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.testing.Fixtures;
import dev.antiphon.testing.Fuzz;
import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WavFuzzTest {
    private static final int HEADER_BYTES = 100;

    @Test
    void aDamagedFileIsReadOrRefused() throws Exception {
        List<byte[]> samples = new ArrayList<>();
        for (Map<String, String> row : Fixtures.table("wav/expected.tsv")) {
            byte[] file = Files.readAllBytes(Fixtures.data("wav/" + row.get("file")));
            samples.add(Arrays.copyOf(file, Math.min(file.length, 600)));
        }
        Fuzz.run("WAV", 2_000, AudioFormatException.class, mutator -> {
            byte[] file = mutator.bytes(mutator.pick(samples), HEADER_BYTES);
            float[] whole = Wav.read(file).samples();
            assertThat(whole).hasSizeLessThan(file.length);
            for (float sample : whole) {
                assertThat(Math.abs(sample)).isLessThanOrEqualTo(1);
            }
            // The way of an upload, which also resamples from whatever rate is claimed.
            PlainSamples plain = PlainSamples.ofWav(file).orElseThrow();
            try (var pieces = plain.open(() -> new ByteArrayInputStream(file), 16_000, Duration.ofMinutes(1))) {
                int bytes = 0;
                for (byte[] piece = pieces.next(); piece.length > 0; piece = pieces.next()) {
                    bytes += piece.length;
                }
                assertThat(bytes / 2.0)
                        .isLessThan(whole.length * 16_000.0 / plain.format().sampleRate() + 2);
            }
        });
    }
}
