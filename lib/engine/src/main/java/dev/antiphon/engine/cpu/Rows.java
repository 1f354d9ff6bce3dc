package dev.antiphon.engine.cpu;

import static dev.antiphon.engine.cpu.Memory.ALL;
import static dev.antiphon.engine.cpu.Memory.FLOATS;
import static dev.antiphon.engine.cpu.Memory.FLOAT_BYTES;
import static dev.antiphon.engine.cpu.Memory.LANES;
import static dev.antiphon.engine.cpu.Memory.ORDER;
import static dev.antiphon.engine.cpu.Memory.get;
import static dev.antiphon.engine.cpu.Memory.set;
import static jdk.incubator.vector.FloatVector.fromMemorySegment;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;

/** Kernels over one run of {@code n} floats of any length: whole vectors, then a scalar tail. */
final class Rows {
    private Rows() {}

    static void add(long a, long b, long to, int n) {
        int i = 0;
        for (; i <= n - LANES; i += LANES) {
            long at = i * FLOAT_BYTES;
            fromMemorySegment(FLOATS, ALL, a + at, ORDER)
                    .add(fromMemorySegment(FLOATS, ALL, b + at, ORDER))
                    .intoMemorySegment(ALL, to + at, ORDER);
        }
        for (long at = i * FLOAT_BYTES; at < n * FLOAT_BYTES; at += FLOAT_BYTES) {
            set(to + at, get(a + at) + get(b + at));
        }
    }

    static void scale(long x, float factor, long to, int n) {
        int i = 0;
        for (; i <= n - LANES; i += LANES) {
            long at = i * FLOAT_BYTES;
            fromMemorySegment(FLOATS, ALL, x + at, ORDER).mul(factor).intoMemorySegment(ALL, to + at, ORDER);
        }
        for (long at = i * FLOAT_BYTES; at < n * FLOAT_BYTES; at += FLOAT_BYTES) {
            set(to + at, get(x + at) * factor);
        }
    }

    static void leakyRelu(long x, float slope, float factor, long to, int n) {
        int i = 0;
        for (; i <= n - LANES; i += LANES) {
            long at = i * FLOAT_BYTES;
            FloatVector v = fromMemorySegment(FLOATS, ALL, x + at, ORDER);
            v.blend(v.mul(slope), v.lt(0)).mul(factor).intoMemorySegment(ALL, to + at, ORDER);
        }
        for (long at = i * FLOAT_BYTES; at < n * FLOAT_BYTES; at += FLOAT_BYTES) {
            float v = get(x + at);
            set(to + at, (v < 0 ? v * slope : v) * factor);
        }
    }

    /** {@code to = (x − centre) · factor · gain}. */
    static void normalise(long x, float centre, float factor, long gain, long to, int n) {
        int i = 0;
        for (; i <= n - LANES; i += LANES) {
            long at = i * FLOAT_BYTES;
            fromMemorySegment(FLOATS, ALL, x + at, ORDER)
                    .sub(centre)
                    .mul(factor)
                    .mul(fromMemorySegment(FLOATS, ALL, gain + at, ORDER))
                    .intoMemorySegment(ALL, to + at, ORDER);
        }
        for (long at = i * FLOAT_BYTES; at < n * FLOAT_BYTES; at += FLOAT_BYTES) {
            set(to + at, (get(x + at) - centre) * factor * get(gain + at));
        }
    }

    /** Turns each of the {@code n} pairs of a head, whose halves are {@code n} apart as are the angles' halves. */
    static void rotate(long head, long angles, int n) {
        long half = n * FLOAT_BYTES;
        int i = 0;
        for (; i <= n - LANES; i += LANES) {
            long at = i * FLOAT_BYTES;
            FloatVector x = fromMemorySegment(FLOATS, ALL, head + at, ORDER);
            FloatVector y = fromMemorySegment(FLOATS, ALL, head + half + at, ORDER);
            FloatVector cos = fromMemorySegment(FLOATS, ALL, angles + at, ORDER);
            FloatVector sin = fromMemorySegment(FLOATS, ALL, angles + half + at, ORDER);
            x.mul(cos).sub(y.mul(sin)).intoMemorySegment(ALL, head + at, ORDER);
            y.mul(cos).add(x.mul(sin)).intoMemorySegment(ALL, head + half + at, ORDER);
        }
        for (long at = i * FLOAT_BYTES; at < half; at += FLOAT_BYTES) {
            float x = get(head + at);
            float y = get(head + half + at);
            set(head + at, x * get(angles + at) - y * get(angles + half + at));
            set(head + half + at, y * get(angles + at) + x * get(angles + half + at));
        }
    }

    static float sum(long x, int n) {
        FloatVector sums = FloatVector.zero(FLOATS);
        int i = 0;
        for (; i <= n - LANES; i += LANES) {
            sums = sums.add(fromMemorySegment(FLOATS, ALL, x + i * FLOAT_BYTES, ORDER));
        }
        float sum = sums.reduceLanes(VectorOperators.ADD);
        for (; i < n; i++) {
            sum += get(x + i * FLOAT_BYTES);
        }
        return sum;
    }

    static float sumOfSquares(long x, float centre, int n) {
        FloatVector sums = FloatVector.zero(FLOATS);
        int i = 0;
        for (; i <= n - LANES; i += LANES) {
            FloatVector v =
                    fromMemorySegment(FLOATS, ALL, x + i * FLOAT_BYTES, ORDER).sub(centre);
            sums = v.fma(v, sums);
        }
        float sum = sums.reduceLanes(VectorOperators.ADD);
        for (; i < n; i++) {
            float v = get(x + i * FLOAT_BYTES) - centre;
            sum += v * v;
        }
        return sum;
    }

    static float max(long x, int n) {
        FloatVector largest = FloatVector.broadcast(FLOATS, Float.NEGATIVE_INFINITY);
        int i = 0;
        for (; i <= n - LANES; i += LANES) {
            // Java's max orders NaN and −0 as well, which takes x86 six instructions.
            FloatVector v = fromMemorySegment(FLOATS, ALL, x + i * FLOAT_BYTES, ORDER);
            largest = largest.blend(v, largest.lt(v));
        }
        float max = largest.reduceLanes(VectorOperators.MAX);
        for (; i < n; i++) {
            max = Math.max(max, get(x + i * FLOAT_BYTES));
        }
        return max;
    }
}
