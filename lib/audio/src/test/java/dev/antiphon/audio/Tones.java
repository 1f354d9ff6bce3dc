package dev.antiphon.audio;

import java.util.IntSummaryStatistics;
import java.util.stream.IntStream;

/** Test sounds, at half of full scale. */
final class Tones {
    private Tones() {}

    static float[] sine(double hertz, int rate, int samples) {
        float[] tone = new float[samples];
        for (int i = 0; i < samples; i++) {
            tone[i] = (float) (0.5 * Math.sin(2 * Math.PI * hertz * i / rate));
        }
        return tone;
    }

    /** How often it rises from well below zero to well above. */
    static int cycles(float[] samples) {
        int cycles = 0;
        boolean low = false;
        for (float sample : samples) {
            cycles += low && sample > 0.15 ? 1 : 0;
            low = sample < -0.15 || (low && sample <= 0.15);
        }
        return cycles;
    }

    /** In samples, from the first loud one to the last. */
    static int loudSpan(float[] samples) {
        IntSummaryStatistics loud = IntStream.range(0, samples.length)
                .filter(i -> Math.abs(samples[i]) > 0.25)
                .summaryStatistics();
        return loud.getMax() - loud.getMin();
    }
}
