package dev.antiphon.gateway.listening;

/**
 * Says, a tick at a time, whether anything can be heard. A detector knows what is speech but is slow to notice its end;
 * this places the end.
 */
final class Loudness {
    static final int TICK_MS = 8;
    static final int TICK_SAMPLES = TICK_MS * Utterance.PCM_RATE / 1000;

    /** Sound this far below the voice's peak, 35 dB, is no longer part of it. */
    private static final double FADED = 3.2e-4;

    private double level;
    private double peak;

    void add(float[] samples, int from) {
        level = 0;
        for (int i = from; i < from + TICK_SAMPLES; i++) {
            level += samples[i] * samples[i] / TICK_SAMPLES;
        }
        peak = Math.max(peak, level);
    }

    boolean isAudible() {
        return level > peak * FADED;
    }

    /** Whatever was loud so far was not the voice that comes next. */
    void forgetPeak() {
        peak = 0;
    }
}
