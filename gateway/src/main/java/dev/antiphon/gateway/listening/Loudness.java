package dev.antiphon.gateway.listening;

import java.util.Arrays;

/**
 * Says, a tick at a time, whether anything can be heard over the noise. A detector knows what is speech but is slow to
 * notice its end; this places the end. It listens in three bands, since a last "s" or "m" clears the noise in only one.
 */
final class Loudness {
    static final int TICK_MS = 8;
    static final int TICK_SAMPLES = TICK_MS * Utterance.PCM_RATE / 1000;

    private static final int[] EDGES_HERTZ = {120, 1_000, 3_000, 7_500};
    private static final int BANDS = EDGES_HERTZ.length - 1;
    /** Long enough to even out a period of hum or of a low voice. */
    private static final int AVERAGED_TICKS = 3;

    private static final double FAINTEST = power(-70);
    private static final double ABOVE_FLOOR = power(7);
    /** Sound this far below the voice's peak is no longer part of it. */
    private static final double FADED = power(-35);
    /** Sound this near the peak is heard whatever the floor, which a voice that never pauses lifts to its own level. */
    private static final double NEAR_PEAK = power(-4);

    /** A word that has sunk into the noise is taken to go on fading at this rate. */
    private static final double FADE_MS_PER_DECIBEL = 4;

    private static final double PEAK_DECAY = power(-1.0 * TICK_MS / 1000);

    private final Biquad[] lowerEdges = new Biquad[BANDS];
    private final Biquad[] upperEdges = new Biquad[BANDS];
    private final NoiseFloor floor = new NoiseFloor(BANDS, 0.1, 3_000 / TICK_MS);
    /** [band][tick]: a ring of mean squares. */
    private final double[][] latest = new double[BANDS][AVERAGED_TICKS];

    private final double[] levels = new double[BANDS];
    private int slot;
    private double total;
    private double overNoise;
    private double peak;
    private double audibleMs;

    Loudness() {
        Arrays.setAll(lowerEdges, band -> Biquad.highPass(EDGES_HERTZ[band]));
        Arrays.setAll(upperEdges, band -> Biquad.lowPass(EDGES_HERTZ[band + 1]));
    }

    /** Takes one tick. */
    void add(float[] samples, int from) {
        slot = (slot + 1) % AVERAGED_TICKS;
        double[] tick = new double[BANDS];
        total = 0;
        // Each filter waits for its last output, so the bands take turns.
        for (int i = from; i < from + TICK_SAMPLES; i++) {
            for (int band = 0; band < BANDS; band++) {
                double sample = upperEdges[band].filter(lowerEdges[band].filter(samples[i]));
                tick[band] += sample * sample / TICK_SAMPLES;
            }
        }
        for (int band = 0; band < BANDS; band++) {
            latest[band][slot] = tick[band];
            levels[band] = 0;
            for (double level : latest[band]) {
                levels[band] += level / AVERAGED_TICKS;
            }
            total += levels[band];
        }
        floor.add(tick);
        peak = Math.max(peak * PEAK_DECAY, total);
        judge();
    }

    boolean isAudible() {
        return audibleMs > 0;
    }

    /** Whether there is more than the background, however faint beside the voice. */
    boolean isOverNoise() {
        return overNoise > FAINTEST;
    }

    /** Whatever was loud so far was not the voice that comes next. */
    void forgetPeak() {
        peak = total;
    }

    private void judge() {
        overNoise = 0;
        // The geometric mean, since noise that fills only one band hides little.
        double noise = BANDS;
        for (int band = 0; band < BANDS; band++) {
            double background = floor.of(band);
            overNoise += levels[band] > ABOVE_FLOOR * background ? levels[band] : 0;
            noise *= Math.pow(background, 1.0 / BANDS);
        }
        if (overNoise > peak * FADED || total > peak * NEAR_PEAK) {
            double hiddenDecibels = Math.min(20, 10 * Math.log10(ABOVE_FLOOR * noise / (peak * FADED)));
            audibleMs = Math.max(TICK_MS, hiddenDecibels * FADE_MS_PER_DECIBEL);
        } else {
            audibleMs = total > noise / 2 ? audibleMs - TICK_MS : 0;
        }
    }

    private static double power(double decibels) {
        return Math.pow(10, decibels / 10);
    }
}
