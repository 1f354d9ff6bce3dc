package dev.antiphon.gateway.listening;

import java.util.Arrays;

/**
 * Finds a voice's harmonics: an even ripple across the spectrum, whose spacing changes little from frame to frame. The
 * spectrum's outline is divided out first, so neither gain nor the resonances of a cough count.
 */
final class Harmonics {
    private static final int LOW_BIN = Spectrum.bin(90);
    /** Harmonics blur with height as the pitch moves, and noise covers the high ones first. */
    private static final int HIGH_BIN = Spectrum.bin(1_600);

    private static final int OUTLINE_BINS = Spectrum.bin(190);
    static final int SHORTEST_PERIOD = Utterance.PCM_RATE / 500;
    private static final int LONGEST_PERIOD = Utterance.PCM_RATE / 65;
    /** The share by which the pitch may move in a frame. */
    private static final double GLIDE = 0.12;

    /** [bin][period] */
    private static final double[][] COSINES = new double[HIGH_BIN][LONGEST_PERIOD + 1];

    static {
        for (int bin = 0; bin < HIGH_BIN; bin++) {
            for (int period = 0; period <= LONGEST_PERIOD; period++) {
                COSINES[bin][period] = Spectrum.cosine(bin * period);
            }
        }
    }

    private final double[] magnitude = new double[HIGH_BIN + OUTLINE_BINS];
    private final double[] ripple = new double[HIGH_BIN];
    private Frame latest = new Frame();
    private Frame earlier = new Frame();

    /** Most frames are plainly noise, so one is measured only if it is asked about. */
    private final class Frame {
        final double[] power = new double[magnitude.length];
        final double[] noise = new double[magnitude.length];
        private final double[] depths = new double[LONGEST_PERIOD + 1];
        boolean measured = true;

        /** By period in samples. */
        double[] depths() {
            if (!measured) {
                measured = true;
                flatten(power, noise);
                Arrays.fill(depths, 0);
                for (int bin = LOW_BIN; bin < HIGH_BIN; bin++) {
                    double height = ripple[bin];
                    double[] cosines = COSINES[bin];
                    for (int period = SHORTEST_PERIOD; period < depths.length; period++) {
                        depths[period] += height * cosines[period];
                    }
                }
            }
            return depths;
        }
    }

    /** Takes the next frame's spectrum, and that of the noise. */
    void add(double[] power, double[] noise) {
        Frame reused = earlier;
        earlier = latest;
        latest = reused;
        System.arraycopy(power, 0, latest.power, 0, latest.power.length);
        System.arraycopy(noise, 0, latest.noise, 0, latest.noise.length);
        latest.measured = false;
    }

    /** The ripple's depth over the last two frames: about 0.1 for noise, and from 0.2 to 1 for a vowel. */
    double depth() {
        double[] depths = latest.depths();
        double[] earlierDepths = earlier.depths();
        double deepestEarlier = deepest(earlierDepths, 0, LONGEST_PERIOD);
        double best = 0;
        for (int period = SHORTEST_PERIOD; period <= LONGEST_PERIOD; period++) {
            if (depths[period] * deepestEarlier > best) {
                int reach = (int) (period * GLIDE);
                double near = deepest(earlierDepths, period - reach, Math.min(period + reach, LONGEST_PERIOD));
                best = Math.max(best, depths[period] * near);
            }
        }
        return Math.sqrt(best);
    }

    /** Weighs each part of the spectrum by how far it stands above the noise. The weights sum to 1 at most. */
    private void flatten(double[] power, double[] noise) {
        for (int bin = 0; bin < magnitude.length; bin++) {
            magnitude[bin] = Math.sqrt(Math.max(power[bin] - 2 * noise[bin], 0));
        }
        double weights = 0;
        for (int bin = LOW_BIN; bin < HIGH_BIN; bin++) {
            double outline = around(bin, magnitude) + Double.MIN_NORMAL;
            double weight = outline / (outline + 2 * Math.sqrt(around(bin, noise))) * (1 - 0.7 * bin / HIGH_BIN);
            ripple[bin] = weight * (magnitude[bin] / outline - 1);
            weights += weight;
        }
        for (int bin = LOW_BIN; bin < HIGH_BIN; bin++) {
            ripple[bin] /= Math.max(weights, OUTLINE_BINS * 2);
        }
    }

    private static double around(int centre, double[] values) {
        int first = Math.max(LOW_BIN - 1, centre - OUTLINE_BINS);
        double sum = 0;
        for (int bin = first; bin <= centre + OUTLINE_BINS; bin++) {
            sum += values[bin];
        }
        return sum / (centre + OUTLINE_BINS + 1 - first);
    }

    private static double deepest(double[] depths, int firstPeriod, int lastPeriod) {
        double deepest = 0;
        for (int period = firstPeriod; period <= lastPeriod; period++) {
            deepest = Math.max(deepest, depths[period]);
        }
        return deepest;
    }
}
