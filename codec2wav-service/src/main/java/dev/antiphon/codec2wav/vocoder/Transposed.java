package dev.antiphon.codec2wav.vocoder;

import dev.antiphon.engine.HostMatrix;

/**
 * A transposed convolution as a plain one. Input row {@code t} adds kernel element {@code k} to output row {@code t ·
 * stride + k}, so each group of {@code stride} output rows, laid side by side, is a convolution of the input row with
 * that number and the few before it.
 */
public final class Transposed {
    private Transposed() {}

    /** From [inputs × (outputs · kernel)] to [(stride · outputs) × (taps · inputs)]. */
    public static HostMatrix weights(HostMatrix stored, int kernel, int stride) {
        int inputs = stored.rows();
        int outputs = stored.cols() / kernel;
        int taps = Math.ceilDiv(kernel, stride);
        float[] from = stored.toArray();
        float[] to = new float[stride * outputs * taps * inputs];
        for (int i = 0; i < from.length; i++) {
            int k = i % kernel;
            int output = i / kernel % outputs;
            int input = i / kernel / outputs;
            int tap = taps - 1 - k / stride;
            to[((k % stride * outputs + output) * taps + tap) * inputs + input] = from[i];
        }
        return HostMatrix.of(stride * outputs, taps * inputs, to);
    }

    /** Repeated for each row of a group. */
    public static HostMatrix bias(HostMatrix stored, int stride) {
        float[] once = stored.toArray();
        float[] repeated = new float[stride * once.length];
        for (int i = 0; i < repeated.length; i++) {
            repeated[i] = once[i % once.length];
        }
        return HostMatrix.of(1, repeated.length, repeated);
    }
}
