package dev.antiphon.gateway.listening;

import java.util.Arrays;

/** The power spectrum of the latest 48 ms of a stream, under a Hann window. */
final class Spectrum {
    static final int SIZE = 1024;
    private static final int WINDOW_SAMPLES = 768;

    private static final double[] COSINES = new double[SIZE];
    private static final double[] HANN = new double[WINDOW_SAMPLES];
    /** Makes the bins of positive frequencies sum to the mean square. */
    private static final double SCALE = 2 / (SIZE * WINDOW_SAMPLES * 0.375);

    static {
        Arrays.setAll(COSINES, i -> Math.cos(2 * Math.PI * i / SIZE));
        Arrays.setAll(HANN, i -> 0.5 - 0.5 * Math.cos(2 * Math.PI * i / WINDOW_SAMPLES));
    }

    private final double[] real = new double[SIZE];
    private final double[] imaginary = new double[SIZE];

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
        for (int i = 0; i < WINDOW_SAMPLES; i++) {
            int reversed = Integer.reverse(i) >>> (Integer.numberOfLeadingZeros(SIZE) + 1);
            real[reversed] = HANN[i] * samples[samples.length - WINDOW_SAMPLES + i];
        }
        for (int half = 1; half < SIZE; half *= 2) {
            combine(half);
        }
        Arrays.setAll(power, bin -> SCALE * (real[bin] * real[bin] + imaginary[bin] * imaginary[bin]));
    }

    /** One pass of a radix-2 transform. */
    private void combine(int half) {
        for (int k = 0; k < half; k++) {
            double cosine = cosine(k * SIZE / (2 * half));
            double sine = cosine(k * SIZE / (2 * half) + SIZE / 4);
            for (int even = k; even < SIZE; even += 2 * half) {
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
}
