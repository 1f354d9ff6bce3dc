package dev.antiphon.models.onnx;

import java.nio.Buffer;
import java.nio.FloatBuffer;
import java.nio.LongBuffer;

/** An input of an {@link OnnxSession}. The values are wrapped, not copied. */
public final class OnnxArray {
    final Buffer values;
    final long[] shape;

    private OnnxArray(Buffer values, long[] shape) {
        this.values = values;
        this.shape = shape.length == 0 ? new long[] {values.remaining()} : shape;
    }

    /** Without a shape, a vector. */
    public static OnnxArray of(float[] values, long... shape) {
        return new OnnxArray(FloatBuffer.wrap(values), shape);
    }

    /** Without a shape, a vector. */
    public static OnnxArray of(long[] values, long... shape) {
        return new OnnxArray(LongBuffer.wrap(values), shape);
    }
}
