package dev.antiphon.audio;

import java.math.BigInteger;
import java.util.Arrays;

/**
 * Converts one stream to another rate. However the input is cut up, the output is the same: {@code ceil(inputs · toRate
 * / fromRate)} samples, with no shift in time. It holds back 32 samples of the lower rate until {@link #flush}. One
 * thread at a time may use it.
 */
public final class Resampler {
    /** Outputs that share their taps. Fewer gain nothing from vectors. */
    private static final int SHORTEST_RUN = 4;

    /** The outputs made at a time, so that their inputs stay in the cache. */
    private static final int BLOCK = 1 << 14;

    private final int up;
    private final int down;
    private final PolyphaseFilter filter;

    /** The inputs that later outputs still need. The stream is taken to start after silence. */
    private float[] held;
    /** Where the next output lies in {@link #held}, in steps of {@code 1 / up} of an input. */
    private long position;

    /** Throws {@link AudioFormatException} for a rate that no recording has. */
    public Resampler(int fromRate, int toRate) {
        int divisor = BigInteger.valueOf(Audio.checkedRate(fromRate))
                .gcd(BigInteger.valueOf(Audio.checkedRate(toRate)))
                .intValue();
        up = toRate / divisor;
        down = fromRate / divisor;
        filter = PolyphaseFilter.of(new PolyphaseFilter.Ratio(up, down));
        held = new float[filter.reach()];
        position = (long) held.length * up;
    }

    /** Gets the vector code compiled, before which it is many times slower. */
    public static void warmUp() {
        Resampler resampler = new Resampler(22_050, 24_000);
        for (int piece = 0; piece < 30; piece++) {
            resampler.push(new float[2048]);
        }
    }

    /** The outputs that {@code samples} complete. Between equal rates, that is the same array. */
    public float[] push(float[] samples) {
        return convert(samples, 0);
    }

    /** Ends the stream with the outputs that were held back. A new stream may follow. */
    public float[] flush() {
        return finish(new float[0]);
    }

    float[] finish(float[] lastSamples) {
        float[] output = convert(lastSamples, filter.reach());
        held = new float[filter.reach()];
        position = (long) held.length * up;
        return output;
    }

    private float[] convert(float[] samples, int silenceAfter) {
        if (up == down) {
            return samples;
        }
        float[] input = Arrays.copyOf(held, held.length + samples.length + silenceAfter);
        System.arraycopy(samples, 0, input, held.length, samples.length);

        long end = (long) (input.length - filter.reach()) * up;
        float[] output = new float[Math.toIntExact(Math.max(0, Math.ceilDiv(end - position, down)))];
        for (int from = 0; from < output.length; from += BLOCK) {
            int to = Math.min(output.length, from + BLOCK);
            if ((to - from) / up >= SHORTEST_RUN) {
                fillByRuns(output, from, to, input);
            } else {
                fill(output, from, to, input);
            }
        }
        position += (long) output.length * down;

        int used = (int) (position / up) - filter.reach();
        held = Arrays.copyOfRange(input, used, input.length);
        position -= (long) used * up;
        return output;
    }

    private void fill(float[] output, int from, int to, float[] input) {
        for (int i = from; i < to; i++) {
            output[i] = PolyphaseFilter.apply(tapsOf(i), input, firstInputOf(i));
        }
    }

    /** Outputs that are {@code up} apart share their taps. */
    private void fillByRuns(float[] output, int from, int to, float[] input) {
        int start = firstInputOf(from);
        int taps = 2 * filter.reach();
        Planes planes = new Planes(input, start, firstInputOf(to - 1) + taps, down, taps);
        for (int first = from; first < from + up; first++) {
            int count = Math.ceilDiv(to - first, up);
            float[] run = planes.apply(tapsOf(first), firstInputOf(first) - start, count);
            for (int i = 0; i < count; i++) {
                output[first + i * up] = run[i];
            }
        }
    }

    private float[] tapsOf(int output) {
        return filter.tapsAt((int) ((position + (long) output * down) % up));
    }

    private int firstInputOf(int output) {
        return (int) ((position + (long) output * down) / up) - filter.reach() + 1;
    }
}
