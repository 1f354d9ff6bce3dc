package dev.antiphon.asr.whisper;

/**
 * The power spectrum of 400 real samples. Pairs of samples go through a mixed-radix Stockham FFT as 200 complex points,
 * and the result is then untangled. One thread at a time may use an instance.
 */
final class PowerSpectrum {
    static final int SAMPLES = 400;
    static final int BINS = SAMPLES / 2 + 1;

    private static final int POINTS = SAMPLES / 2;
    private static final Pass[] PASSES = {new Pass(4, 1), new Pass(2, 4), new Pass(5, 8), new Pass(5, 40)};
    private static final float[] UNTANGLING = new float[2 * BINS];

    static {
        for (int bin = 0; bin < BINS; bin++) {
            putRotation(UNTANGLING, bin, (double) bin / SAMPLES);
        }
    }

    private final float[] scratch = new float[SAMPLES];

    /** Overwrites {@code frame}. */
    void compute(float[] frame, float[] power) {
        for (int i = 0; i < PASSES.length; i += 2) {
            PASSES[i].run(frame, scratch);
            PASSES[i + 1].run(scratch, frame);
        }
        for (int bin = 0; bin < BINS; bin++) {
            int here = 2 * (bin % POINTS);
            int mirror = 2 * ((POINTS - bin) % POINTS);
            float evenRe = frame[here] + frame[mirror];
            float evenIm = frame[here + 1] - frame[mirror + 1];
            float oddRe = frame[here + 1] + frame[mirror + 1];
            float oddIm = frame[mirror] - frame[here];
            float re = evenRe + oddRe * UNTANGLING[2 * bin] - oddIm * UNTANGLING[2 * bin + 1];
            float im = evenIm + oddRe * UNTANGLING[2 * bin + 1] + oddIm * UNTANGLING[2 * bin];
            power[bin] = (re * re + im * im) / 4;
        }
    }

    /** Complex numbers are stored as a real part followed by an imaginary part. */
    private static void putRotation(float[] table, int index, double turns) {
        table[2 * index] = (float) Math.cos(2 * Math.PI * turns);
        table[2 * index + 1] = (float) -Math.sin(2 * Math.PI * turns);
    }

    /** Makes each point a weighted sum of {@code radix} evenly spaced points. */
    private static final class Pass {
        private final int radix;
        private final int spacing;
        private final int[] firstInput = new int[POINTS];
        private final float[] twiddles;

        /** @param stride the product of the earlier passes' radices */
        Pass(int radix, int stride) {
            this.radix = radix;
            spacing = POINTS / radix;
            twiddles = new float[2 * POINTS * radix];
            for (int point = 0; point < POINTS; point++) {
                int group = point / stride / radix * stride;
                int harmonic = point / stride % radix;
                firstInput[point] = group + point % stride;
                for (int j = 0; j < radix; j++) {
                    putRotation(twiddles, point * radix + j, (double) harmonic * (group + j * spacing) / POINTS);
                }
            }
        }

        void run(float[] from, float[] to) {
            for (int point = 0, twiddle = 0; point < POINTS; point++) {
                float re = 0;
                float im = 0;
                for (int j = 0, at = 2 * firstInput[point]; j < radix; j++, at += 2 * spacing, twiddle += 2) {
                    re += from[at] * twiddles[twiddle] - from[at + 1] * twiddles[twiddle + 1];
                    im += from[at] * twiddles[twiddle + 1] + from[at + 1] * twiddles[twiddle];
                }
                to[2 * point] = re;
                to[2 * point + 1] = im;
            }
        }
    }
}
