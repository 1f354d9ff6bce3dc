package dev.antiphon.audio;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.within;

import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResamplerTest {
    @ParameterizedTest
    @CsvSource({
        "22050, 24000, 500",
        "22050, 24000, 9000",
        "48000, 16000, 6500",
        "8000, 16000, 3200",
        "1234, 16000, 300",
        "44101, 16000, 1000",
        "767999, 8000, 440",
        "16000, 16000, 7000"
    })
    void aToneKeepsItsLengthPitchLevelAndPhase(int from, int to, int hertz) {
        float[] converted = tone(hertz, from, 2).resampled(to).samples();
        assertThat(converted).hasSize(2 * to);
        assertThat(middle(converted)).containsExactly(middle(tone(hertz, to, 2).samples()), within(1e-3f));
    }

    @Test
    void whatTheNewRateCannotHoldIsRemovedAndNotFoldedBack() {
        float[] converted = middle(tone(8_100, 48_000, 1).resampled(16_000).samples());
        assertThat(converted).containsExactly(new float[converted.length], within(2e-4f));
    }

    @ParameterizedTest
    @CsvSource({"22050, 24000, 317", "22050, 24000, 1", "48000, 16000, 7", "44101, 8000, 1000", "8000, 8000, 317"})
    void chunksEqualTheWholeStreamAfterStream(int from, int to, int chunk) {
        Audio whole = tone(300, from, 1);
        Resampler resampler = new Resampler(from, to);
        for (int stream = 0; stream < 2; stream++) {
            FloatBuffer joined = FloatBuffer.allocate(to);
            for (int at = 0; at < from; at += chunk) {
                joined.put(resampler.push(Arrays.copyOfRange(whole.samples(), at, Math.min(from, at + chunk))));
            }
            joined.put(resampler.flush());
            assertThat(joined.remaining()).isZero();
            assertThat(joined.array()).isEqualTo(whole.resampled(to).samples());
        }
    }

    @ParameterizedTest
    @CsvSource({"22050, 24000", "24000, 16000", "24000, 8000", "8000, 16000", "44100, 16000", "192000, 8000"})
    void longPiecesInVectorsEqualSingleSamplesToTheBit(int from, int to) {
        Random random = new Random(from);
        float[] noise = new float[from + 13];
        for (int i = 0; i < noise.length; i++) {
            noise[i] = (float) random.nextGaussian();
        }
        assertThat(inPieces(noise, from, to, () -> 1 + random.nextInt(from / 4)))
                .containsExactly(inPieces(noise, from, to, () -> 1));
    }

    private static float[] inPieces(float[] samples, int from, int to, IntSupplier lengths) {
        Resampler resampler = new Resampler(from, to);
        FloatBuffer joined = FloatBuffer.allocate((int) Math.ceilDiv((long) samples.length * to, from));
        for (int at = 0, end; at < samples.length; at = end) {
            end = Math.min(samples.length, at + lengths.getAsInt());
            joined.put(resampler.push(Arrays.copyOfRange(samples, at, end)));
        }
        return joined.put(resampler.flush()).array();
    }

    @Test
    void holdsBackLessThanTwoMilliseconds() {
        assertThat(new Resampler(22_050, 24_000).push(new float[2_205])).hasSizeGreaterThan(2_400 - 48);
    }

    @Test
    void nothingInGivesNothingOut() {
        assertThat(new Resampler(22_050, 24_000).flush()).isEmpty();
    }

    @Test
    void refusesAnAbsurdRate() {
        assertThatExceptionOfType(AudioFormatException.class)
                .isThrownBy(() -> new Resampler(0, 16_000))
                .withMessageContaining("0 Hz");
    }

    private static Audio tone(int hertz, int rate, int seconds) {
        float[] samples = new float[rate * seconds];
        for (int i = 0; i < samples.length; i++) {
            samples[i] = (float) Math.sin(2 * Math.PI * hertz * i / rate);
        }
        return new Audio(samples, rate);
    }

    /** Away from the ends, where a tone that starts and stops is not a pure tone. */
    private static float[] middle(float[] samples) {
        return Arrays.copyOfRange(samples, samples.length / 10, samples.length * 9 / 10);
    }
}
