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
    /** [band][block]: a ring of the minima of the latest blocks of steps. */
    private final double[][] minima;

    private long steps;

    /**
     * @param smoothing the weight of each new step
     * @param memorySteps how long a minimum lasts, and so how long louder noise takes to be learnt
     */
    NoiseFloor(int bands, double smoothing, int memorySteps) {
        this.smoothing = smoothing;
        blockSteps = Math.ceilDiv(memorySteps, BLOCKS);
        smoothed = new double[bands];
        minima = new double[bands][BLOCKS];
        for (double[] band : minima) {
            Arrays.fill(band, Double.POSITIVE_INFINITY);
        }
    }

    void add(double[] power) {
        int block = (int) (steps / blockSteps % BLOCKS);
        boolean newBlock = steps % blockSteps == 0;
        steps++;
        double weight = Math.max(smoothing, 1.0 / steps);
        for (int band = 0; band < smoothed.length; band++) {
            smoothed[band] += weight * (power[band] - smoothed[band]);
            minima[band][block] = newBlock ? smoothed[band] : Math.min(minima[band][block], smoothed[band]);
        }
    }

    /** Zero at first, since a stream may begin in the middle of a word. */
    double of(int band) {
        if (steps < 2L * blockSteps) {
            return 0;
        }
        double least = Double.POSITIVE_INFINITY;
        for (double minimum : minima[band]) {
            least = Math.min(least, minimum);
        }
        return least;
    }
}
