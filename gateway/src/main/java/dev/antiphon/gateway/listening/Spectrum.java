package dev.antiphon.gateway.listening;

import java.util.Arrays;

/** The power spectrum of the latest 48 ms of a stream, under a Hann window. */
final class Spectrum {
    static final int SIZE = 1024;
    private static final int HALF = SIZE / 2;
    private static final int WINDOW_SAMPLES = 768;

    private static final double[] COSINES = new double[SIZE];
    private static final double[] HANN = new double[WINDOW_SAMPLES];
    /** Makes the bins of positive frequencies sum to the mean square. */
    private static final double SCALE = 2 / (SIZE * WINDOW_SAMPLES * 0.375);

    static {
        Arrays.setAll(COSINES, i -> Math.cos(2 * Math.PI * i / SIZE));
        Arrays.setAll(HANN, i -> 0.5 - 0.5 * Math.cos(2 * Math.PI * i / WINDOW_SAMPLES));
    }

    /** The even samples and the odd ones are transformed together, as the two parts of half as many numbers. */
    private final double[] real = new double[HALF];

    private final double[] imaginary = new double[HALF];

    static int bin(int hertz) {
        return hertz * SIZE / Utterance.PCM_RATE;
    }

    /** The cosine of {@code steps / SIZE} of a turn. */
    static double cosine(int steps) {
        return COSINES[steps & (SIZE - 1)];
    }

    /** Fills {@code power} with the lowest bins for the end of {@code samples}. */
    void compute(float[] samples, double[] power) {
        Arrays.fill(real, 0);
        Arrays.fill(imaginary, 0);
        int first = samples.length - WINDOW_SAMPLES;
        for (int i = 0; i < WINDOW_SAMPLES; i += 2) {
            int reversed = Integer.reverse(i / 2) >>> (Integer.numberOfLeadingZeros(HALF) + 1);
            real[reversed] = HANN[i] * samples[first + i];
            imaginary[reversed] = HANN[i + 1] * samples[first + i + 1];
        }
        for (int half = 1; half < HALF; half *= 2) {
            combine(half);
        }
        for (int bin = 0; bin < power.length; bin++) {
            power[bin] = powerOf(bin);
        }
    }

    /** One pass of a radix-2 transform. */
    private void combine(int half) {
        int step = SIZE / (2 * half);
        for (int k = 0; k < half; k++) {
            double cosine = cosine(k * step);
            double sine = cosine(k * step + SIZE / 4);
            for (int even = k; even < HALF; even += 2 * half) {
                int odd = even + half;
                double turnedReal = real[odd] * cosine - imaginary[odd] * sine;
                double turnedImaginary = real[odd] * sine + imaginary[odd] * cosine;
                real[odd] = real[even] - turnedReal;
                imaginary[odd] = imaginary[even] - turnedImaginary;
                real[even] += turnedReal;
                imaginary[even] += turnedImaginary;
            }
        }
    }

    /** The last pass, once the two transforms are told apart by their symmetry. Each part is twice its value. */
    private double powerOf(int bin) {
        int mirror = (HALF - bin) & (HALF - 1);
        double oddReal = imaginary[bin] + imaginary[mirror];
        double oddImaginary = real[mirror] - real[bin];
        double cosine = cosine(bin);
        double sine = cosine(bin + SIZE / 4);
        double sumReal = real[bin] + real[mirror] + oddReal * cosine - oddImaginary * sine;
        double sumImaginary = imaginary[bin] - imaginary[mirror] + oddReal * sine + oddImaginary * cosine;
        return SCALE / 4 * (sumReal * sumReal + sumImaginary * sumImaginary);
    }
}
