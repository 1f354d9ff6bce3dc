package dev.antiphon.audio;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A Kaiser-windowed sinc, tabulated for each position that an output sample can take between two inputs. */
final class PolyphaseFilter {
    /** Samples of the lower rate on each side, which is also the delay. Even, for the four sums of {@link #apply}. */
    private static final int HALF_WIDTH = 32;
    /** Rejects about 80 dB. */
    private static final double KAISER_BETA = 8;
    /** As a share of the lower rate's Nyquist frequency, so that the stop band starts there. */
    private static final double CUTOFF = 0.925;
    /** Usual pairs of rates need fewer and are exact. Odd ones round each position to this grid. */
    private static final int MAX_PHASES = 2048;

    private static final int MAX_CACHED = 16;
    private static final Map<Ratio, PolyphaseFilter> CACHE = new ConcurrentHashMap<>();

    /** {@code up} outputs for every {@code down} inputs, in lowest terms. */
    record Ratio(int up, int down) {}

    private final int up;
    private final int reach;
    private final float[][] phases;

    /** Cached, since a reply's first audio would otherwise wait for the table. */
    static PolyphaseFilter of(Ratio ratio) {
        if (CACHE.size() > MAX_CACHED) {
            CACHE.clear();
        }
        return CACHE.computeIfAbsent(ratio, PolyphaseFilter::new);
    }

    private PolyphaseFilter(Ratio ratio) {
        double band = Math.min(1, (double) ratio.up() / ratio.down());
        up = ratio.up();
        reach = 2 * (int) Math.ceil(HALF_WIDTH / band / 2);
        phases = new float[Math.min(up, (int) Math.ceil(MAX_PHASES * band))][];
        for (int phase = 0; phase < phases.length; phase++) {
            phases[phase] = taps((double) phase / phases.length, band * CUTOFF);
        }
    }

    /** How many inputs are read on each side of an output. */
    int reach() {
        return reach;
    }

    /** The taps for the signal at {@code fraction / up} of the way from one input to the next. */
    float[] tapsAt(int fraction) {
        return phases[(int) ((long) fraction * phases.length / up)];
    }

    /** The sum of each tap times its input, from {@code input[first]} on. */
    static float apply(float[] taps, float[] input, int first) {
        // Independent sums hide the latency of a float addition.
        float a = 0;
        float b = 0;
        float c = 0;
        float d = 0;
        for (int i = 0; i < taps.length; i += 4) {
            a += taps[i] * input[first + i];
            b += taps[i + 1] * input[first + i + 1];
            c += taps[i + 2] * input[first + i + 2];
            d += taps[i + 3] * input[first + i + 3];
        }
        return (a + b) + (c + d);
    }

    private float[] taps(double offset, double cutoff) {
        float[] taps = new float[2 * reach];
        double sum = 0;
        for (int i = 0; i < taps.length; i++) {
            double distance = i - reach + 1 - offset;
            double angle = Math.PI * cutoff * distance;
            double window = besselI0(KAISER_BETA * Math.sqrt(1 - distance * distance / reach / reach));
            taps[i] = (float) (angle == 0 ? window : window * Math.sin(angle) / angle);
            sum += taps[i];
        }
        for (int i = 0; i < taps.length; i++) {
            taps[i] = (float) (taps[i] / sum);
        }
        return taps;
    }

    private static double besselI0(double x) {
        double sum = 1;
        double term = 1;
        for (int k = 1; term > 1e-9 * sum; k++) {
            term *= x * x / (4.0 * k * k);
            sum += term;
        }
        return sum;
    }
}
