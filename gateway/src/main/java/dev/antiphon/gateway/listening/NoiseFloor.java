package dev.antiphon.gateway.listening;

import java.util.Arrays;

/**
 * The background in each of several bands: the least that its smoothed power has lately been. Speech has gaps and noise
 * has none, so this needs no decision about which is which.
 */
final class NoiseFloor {
    private static final int BLOCKS = 8;

    private final double smoothing;
    private final int blockSteps;
    private final double[] smoothed;
    /** [block][band]: a ring of the minima of the latest blocks of steps. */
    private final double[][] minima;

    /** By band, over the whole ring. */
    private final double[] least;

    private long steps;

    /**
     * @param smoothing the weight of each new step
     * @param memorySteps how long a minimum lasts, and so how long louder noise takes to be learnt
     */
    NoiseFloor(int bands, double smoothing, int memorySteps) {
        this.smoothing = smoothing;
        blockSteps = Math.ceilDiv(memorySteps, BLOCKS);
        smoothed = new double[bands];
        least = new double[bands];
        minima = new double[BLOCKS][bands];
        for (double[] block : minima) {
            Arrays.fill(block, Double.POSITIVE_INFINITY);
        }
    }

    void add(double[] power) {
        double[] block = minima[(int) (steps / blockSteps % BLOCKS)];
        if (steps % blockSteps == 0) {
            Arrays.fill(block, Double.POSITIVE_INFINITY);
            Arrays.fill(least, Double.POSITIVE_INFINITY);
            for (double[] other : minima) {
                lower(least, other);
            }
        }
        steps++;
        double weight = Math.max(smoothing, 1.0 / steps);
        for (int band = 0; band < smoothed.length; band++) {
            smoothed[band] += weight * (power[band] - smoothed[band]);
        }
        lower(block, smoothed);
        lower(least, smoothed);
    }

    /** Zero at first, since a stream may begin in the middle of a word. */
    double of(int band) {
        return steps < 2L * blockSteps ? 0 : least[band];
    }

    private static void lower(double[] values, double[] bounds) {
        for (int band = 0; band < values.length; band++) {
            values[band] = Math.min(values[band], bounds[band]);
        }
    }
}
