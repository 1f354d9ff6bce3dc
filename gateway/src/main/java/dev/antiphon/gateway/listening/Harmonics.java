package dev.antiphon.gateway.listening;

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

    private final double[] magnitude = new double[HIGH_BIN + OUTLINE_BINS];
    private final double[] ripple = new double[HIGH_BIN];
    /** By period in samples. */
    private double[] depths = new double[LONGEST_PERIOD + 1];

    private double[] earlierDepths = new double[LONGEST_PERIOD + 1];

    /** The ripple's depth over this frame and the last: about 0.1 for noise, and from 0.2 to 1 for a vowel. */
    double depth(double[] power, double[] noise) {
        flatten(power, noise);
        double[] reused = earlierDepths;
        earlierDepths = depths;
        depths = reused;
        double best = 0;
        for (int period = SHORTEST_PERIOD; period <= LONGEST_PERIOD; period++) {
            double depth = 0;
            for (int bin = LOW_BIN; bin < HIGH_BIN; bin++) {
                depth += ripple[bin] * Spectrum.cosine(bin * period);
            }
            depths[period] = depth;
            best = Math.max(best, depth * earlierDepthNear(period));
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

    private double earlierDepthNear(int period) {
        int reach = (int) (period * GLIDE);
        double deepest = 0;
        for (int near = period - reach; near <= Math.min(period + reach, LONGEST_PERIOD); near++) {
            deepest = Math.max(deepest, earlierDepths[near]);
        }
        return deepest;
    }
}
