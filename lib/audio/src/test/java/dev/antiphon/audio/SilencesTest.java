package dev.antiphon.audio;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SilencesTest {
    private static final int RATE = 22_050;

    /** The lengths are milliseconds of silence and of sound in turn. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            0,                        0
            2000,                     0
            900 300 900,              0
            0 303 380 300,            0
            0 303 400 300,            1
            500 300 450 20 3000 300,  2
            """)
    void countsLongSilencesBetweenSoundsAtAnyVolume(String lengths, int expected) {
        for (float volume : new float[] {0.8f, 0.01f}) {
            float[] samples = speech(lengths, volume);
            assertThat(Silences.count(samples, RATE)).isEqualTo(expected);

            Silences inPieces = new Silences(RATE);
            for (int from = 0; from < samples.length; from += 777) {
                inPieces.push(Arrays.copyOfRange(samples, from, Math.min(samples.length, from + 777)));
            }
            assertThat(inPieces.count()).isEqualTo(expected);
        }
    }

    /** The silence has a faint hiss. */
    private static float[] speech(String lengths, float volume) {
        Random random = new Random(1);
        float[] samples = {};
        boolean sound = false;
        for (int millis : Stream.of(lengths.split(" ")).map(Integer::valueOf).toList()) {
            int from = samples.length;
            samples = Arrays.copyOf(samples, from + millis * RATE / 1000);
            for (int i = from; i < samples.length; i++) {
                samples[i] = random.nextFloat(-1, 1) * volume * (sound ? 1 : 1e-3f);
            }
            sound = !sound;
        }
        return samples;
    }
}
