package dev.antiphon.audio;

import java.math.BigInteger;
import java.util.Arrays;

/**
 * Converts one stream to another rate. However the input is cut up, the output is the same: {@code ceil(inputs · toRate
 * / fromRate)} samples, with no shift in time. It holds back 32 samples of the lower rate until {@link #flush}. One
 * thread at a time may use it.
 */
public final class Resampler {
    /** A shorter run gains nothing from vectors, and a longer one leaves the cache. */
    private static final int SHORTEST_RUN = 128;

    private static final int LONGEST_RUN = 1024;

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
        if (output.length / up >= SHORTEST_RUN) {
            fillByRuns(output, input);
        } else {
            fill(output, input);
        }
        position += (long) output.length * down;

        int used = (int) (position / up) - filter.reach();
        held = Arrays.copyOfRange(input, used, input.length);
        position -= (long) used * up;
        return output;
    }

    private void fill(float[] output, float[] input) {
        for (int i = 0; i < output.length; i++) {
            long at = position + (long) i * down;
            output[i] = filter.apply(input, (int) (at / up), (int) (at % up));
        }
    }

    /** Outputs that are {@code up} apart share their taps. */
    private void fillByRuns(float[] output, float[] input) {
        float[][] planes = new float[down][Math.ceilDiv(input.length, down)];
        for (int plane = 0; plane < down; plane++) {
            for (int i = plane, place = 0; i < input.length; i += down) {
                planes[plane][place++] = input[i];
            }
        }
        for (int phase = 0; phase < up; phase++) {
            for (int first = phase; first < output.length; first += LONGEST_RUN * up) {
                long at = position + (long) first * down;
                int count = Math.min(LONGEST_RUN, Math.ceilDiv(output.length - first, up));
                float[] run = filter.applyToRun(planes, (int) (at / up), (int) (at % up), count);
                for (int i = 0; i < count; i++) {
                    output[first + i * up] = run[i];
                }
            }
        }
    }
}
