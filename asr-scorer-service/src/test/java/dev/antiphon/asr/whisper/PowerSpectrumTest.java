package dev.antiphon.asr.whisper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Random;
import org.junit.jupiter.api.Test;

class PowerSpectrumTest {
    @Test
    void equalsThePlainFourierTransform() {
        Random random = new Random(1);
        float[] frame = new float[PowerSpectrum.SAMPLES];
        for (int i = 0; i < frame.length; i++) {
            frame[i] = random.nextFloat(-1, 1);
        }
        float[] power = new float[PowerSpectrum.BINS];
        new PowerSpectrum().compute(frame.clone(), power);

        for (int bin = 0; bin < power.length; bin++) {
            double re = 0;
            double im = 0;
            for (int i = 0; i < frame.length; i++) {
                re += frame[i] * Math.cos(2 * Math.PI * bin * i / frame.length);
                im += frame[i] * Math.sin(2 * Math.PI * bin * i / frame.length);
            }
            assertThat(Math.sqrt(power[bin])).as("bin %d", bin).isCloseTo(Math.hypot(re, im), within(1e-4));
        }
    }
}
