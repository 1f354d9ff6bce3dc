package dev.antiphon.codec2wav.stream;

import static dev.antiphon.testing.Waveforms.largestDifference;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeCompressorTest {
    private static final int RATE = 22_050;

    @ParameterizedTest
    @CsvSource({"1.01, 110", "1.5, 75", "2, 220", "4, 147"})
    void aToneGetsShorterAndKeepsItsPitchAndItsShape(double tempo, double hertz) {
        float[] tone = new float[RATE];
        for (int i = 0; i < tone.length; i++) {
            tone[i] = (float) (0.5 * Math.sin(2 * Math.PI * hertz * i / RATE));
        }

        float[] fast = new TimeCompressor(RATE, tempo).push(tone, true);

        assertThat(fast).hasSize((int) Math.round(RATE / tempo));
        // Away from the end, where the tone breaks off, each period is the one before it again.
        int period = (int) Math.round(RATE / hertz);
        float[] steady = Arrays.copyOf(fast, fast.length - RATE / 25);
        assertThat(largestDifference(
                        Arrays.copyOfRange(steady, period, steady.length),
                        Arrays.copyOf(steady, steady.length - period)))
                .isLessThan(0.03);
        assertThat(largestDifference(
                        Arrays.copyOfRange(steady, steady.length - period, steady.length), new float[period]))
                .isCloseTo(0.5, within(0.01));
    }

    @Test
    void aSoundStaysWhereItIsDue() {
        float[] input = new float[RATE];
        Arrays.fill(input, RATE / 2, RATE * 3 / 4, 0.5f);

        float[] fast = new TimeCompressor(RATE, 2).push(input, true);

        int[] loud = IntStream.range(0, fast.length).filter(i -> fast[i] > 0.25).toArray();
        assertThat(loud[0]).isCloseTo(RATE / 4, within(RATE / 60));
        assertThat(loud[loud.length - 1]).isCloseTo(RATE * 3 / 8, within(RATE / 60));
    }

    @Test
    void howeverTheInputIsCutTheOutputIsTheSame() {
        Random random = new Random(3);
        for (int round = 0; round < 200; round++) {
            double tempo = 1 + 3 * random.nextDouble();
            float[] input = new float[1 + random.nextInt(round % 2 == 0 ? 300 : 5000)];
            for (int i = 0; i < input.length; i++) {
                input[i] = random.nextFloat(-1, 1);
            }
            TimeCompressor compressor = new TimeCompressor(8000, tempo);
            FloatBuffer joined = FloatBuffer.allocate((int) Math.round(input.length / tempo));
            for (int start = 0; start < input.length; ) {
                int end = Math.min(input.length, start + 1 + random.nextInt(600));
                joined.put(compressor.push(Arrays.copyOfRange(input, start, end), end == input.length));
                if (end < input.length) {
                    assertThat(compressor.inputPlayed()).isLessThan(input.length);
                }
                start = end;
            }

            assertThat(joined.remaining()).isZero();
            assertThat(joined.array()).isEqualTo(new TimeCompressor(8000, tempo).push(input, true));
        }
    }
}
