package dev.antiphon.asr.recognition;

import static dev.antiphon.asr.whisper.Whisper.SAMPLE_RATE;
import static dev.antiphon.asr.whisper.Whisper.WINDOW_SAMPLES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.asr.whisper.Loudness;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WindowsTest {
    @ParameterizedTest
    @ValueSource(ints = {777, 70 * SAMPLE_RATE})
    void cutsInPausesAndLosesNoSample(int piece) {
        float[] speech = noise(70 * SAMPLE_RATE, 0.5f);
        for (int second : List.of(5, 23, 51)) {
            Arrays.fill(speech, second * SAMPLE_RATE - 1_600, second * SAMPLE_RATE + 1_600, 0);
        }
        Windows cutter = new Windows();
        List<float[]> windows = new ArrayList<>();
        for (int at = 0; at < speech.length; at += piece) {
            cutter.append(Arrays.copyOfRange(speech, at, Math.min(speech.length, at + piece)));
            while (cutter.overflows()) {
                windows.add(cutter.first());
                cutter.drop(windows.getLast().length);
            }
        }
        windows.add(cutter.first());

        assertThat(windows).map(window -> (double) window.length / SAMPLE_RATE).containsExactly(23.0, 28.0, 19.0);
        FloatBuffer joined = FloatBuffer.allocate(speech.length);
        windows.forEach(joined::put);
        assertThat(Arrays.mismatch(joined.array(), speech)).isEqualTo(-1);
    }

    @Test
    void exactlyOneWindowIsNotCut() {
        Windows cutter = new Windows();
        cutter.append(noise(WINDOW_SAMPLES, 0.5f));
        assertThat(cutter.overflows()).isFalse();
        assertThat(cutter.first()).hasSize(WINDOW_SAMPLES);
    }

    @Test
    void oneQuietMomentOfSoundIsNotSilence() {
        float[] window = noise(WINDOW_SAMPLES, 0.0005f);
        assertThat(new Loudness(window).isSilent()).isTrue();
        System.arraycopy(noise(800, 0.005f), 0, window, 100_000, 800);
        assertThat(new Loudness(window).isSilent()).isFalse();
    }

    private static float[] noise(int length, float peak) {
        Random random = new Random(1);
        float[] samples = new float[length];
        for (int i = 0; i < length; i++) {
            samples[i] = random.nextFloat(-peak, peak);
        }
        return samples;
    }
}
