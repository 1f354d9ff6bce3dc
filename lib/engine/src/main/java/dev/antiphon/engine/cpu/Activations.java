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

/** The kernels that need an exponential. Unless stated, {@code n} is a whole number of vectors. */
final class Activations {
    private static final float LOG2_E = 1.442695f;

    /** Results stay within 2 to this power either way, so that no later product is subnormal, which is slow. */
    private static final float EXPONENT_LIMIT = 80;

    /** Adding this to a small float leaves it, rounded to the nearest integer, in the low bits. */
    static final float ROUNDER = 0x1.8p23f;

    private Activations() {}

    /** {@code x = exp((x − shift) · factor)}, with a relative error under 1e-6 for modest arguments. */
    static void exp(long x, float shift, float factor, int n) {
        for (int i = 0; i < n; i += LANES) {
            long at = x + i * FLOAT_BYTES;
            FloatVector power =
                    fromMemorySegment(FLOATS, ALL, at, ORDER).sub(shift).mul(factor * LOG2_E);
            power = power.blend(-EXPONENT_LIMIT, power.lt(-EXPONENT_LIMIT));
            power = power.blend(EXPONENT_LIMIT, power.compare(VectorOperators.GT, EXPONENT_LIMIT));
            FloatVector whole = power.add(ROUNDER);
            FloatVector f = power.sub(whole.sub(ROUNDER));
            // The Taylor series of 2^f, for f within a half of zero.
            FloatVector p = f.fma(1.5403530e-4f, 1.3333558e-3f);
            p = p.fma(f, FloatVector.broadcast(FLOATS, 9.618129e-3f));
            p = p.fma(f, FloatVector.broadcast(FLOATS, 5.550411e-2f));
            p = p.fma(f, FloatVector.broadcast(FLOATS, 0.2402265f));
            p = p.fma(f, FloatVector.broadcast(FLOATS, 0.6931472f));
            p = p.fma(f, FloatVector.broadcast(FLOATS, 1));
            p.mul(whole.reinterpretAsInts()
                            .add(127)
                            .lanewise(VectorOperators.LSHL, 23)
                            .reinterpretAsFloats())
                    .intoMemorySegment(ALL, at, ORDER);
        }
    }

    /** In place, by formula 7.1.26 of Abramowitz and Stegun for the error function. {@code spare} holds {@code n}. */
    static void gelu(long x, int n, long spare) {
        for (int i = 0; i < n; i += LANES) {
            FloatVector v = fromMemorySegment(FLOATS, ALL, x + i * FLOAT_BYTES, ORDER);
            v.mul(v).intoMemorySegment(ALL, spare + i * FLOAT_BYTES, ORDER);
        }
        exp(spare, 0, -0.5f, n);
        geluFromBell(x, spare, n);
    }

    private static void geluFromBell(long x, long bell, int n) {
        for (int i = 0; i < n; i += LANES) {
            long at = i * FLOAT_BYTES;
            FloatVector v = fromMemorySegment(FLOATS, ALL, x + at, ORDER);
            FloatVector size = v.abs();
            FloatVector t = FloatVector.broadcast(FLOATS, 1).div(size.fma(0.23164189f, 1));
            FloatVector p = t.fma(1.0614054f, -1.4531521f);
            p = p.fma(t, FloatVector.broadcast(FLOATS, 1.4214138f));
            p = p.fma(t, FloatVector.broadcast(FLOATS, -0.28449672f));
            p = p.fma(t, FloatVector.broadcast(FLOATS, 0.2548296f));
            FloatVector complement = p.mul(t).mul(fromMemorySegment(FLOATS, ALL, bell + at, ORDER));
            v.add(size).sub(size.mul(complement)).mul(0.5f).intoMemorySegment(ALL, x + at, ORDER);
        }
    }

    /** In place, as {@code x · sigmoid(2u)} for tanh's argument {@code u}. {@code spare} holds {@code n}. */
    static void geluTanh(long x, int n, long spare) {
        for (int i = 0; i < n; i += LANES) {
            FloatVector v = fromMemorySegment(FLOATS, ALL, x + i * FLOAT_BYTES, ORDER);
            v.mul(v).fma(0.071354814f, 1.595769f).mul(v).intoMemorySegment(ALL, spare + i * FLOAT_BYTES, ORDER);
        }
        exp(spare, 0, -1, n);
        divideByOnePlus(x, spare, n);
    }

    private static void divideByOnePlus(long x, long y, int n) {
        for (int i = 0; i < n; i += LANES) {
            long at = i * FLOAT_BYTES;
            fromMemorySegment(FLOATS, ALL, x + at, ORDER)
                    .div(fromMemorySegment(FLOATS, ALL, y + at, ORDER).add(1))
                    .intoMemorySegment(ALL, x + at, ORDER);
        }
    }

    /** In place. */
    static void tanh(long x, int n) {
        exp(x, 0, 2, n);
        for (int i = 0; i < n; i += LANES) {
            FloatVector e = fromMemorySegment(FLOATS, ALL, x + i * FLOAT_BYTES, ORDER);
            e.sub(1).div(e.add(1)).intoMemorySegment(ALL, x + i * FLOAT_BYTES, ORDER);
        }
    }

    /** {@code to = tanh(value) · sigmoid(gate)} for any {@code n}. {@code spare} holds twice {@code n} rounded up to whole vectors. */
    static void gatedTanh(long value, long gate, long to, int n, long spare) {
        int whole = Memory.roundUp(n, LANES);
        long second = spare + whole * FLOAT_BYTES;
        Memory.copy(value, spare, n);
        Memory.copy(gate, second, n);
        tanh(spare, whole);
        exp(second, 0, -1, whole);
        divideByOnePlus(spare, second, whole);
        Memory.copy(spare, to, n);
    }

    /** {@code to = silu(gate) · up} for any {@code n}. {@code spare} holds {@code n} rounded up to whole vectors. */
    static void swiGlu(long gate, long up, long to, int n, long spare) {
        Memory.copy(gate, spare, n);
        exp(spare, 0, -1, Memory.roundUp(n, LANES));
        int i = 0;
        for (; i <= n - LANES; i += LANES) {
            long at = i * FLOAT_BYTES;
            fromMemorySegment(FLOATS, ALL, gate + at, ORDER)
                    .div(fromMemorySegment(FLOATS, ALL, spare + at, ORDER).add(1))
                    .mul(fromMemorySegment(FLOATS, ALL, up + at, ORDER))
                    .intoMemorySegment(ALL, to + at, ORDER);
        }
        for (long at = i * FLOAT_BYTES; at < n * FLOAT_BYTES; at += FLOAT_BYTES) {
            set(to + at, get(gate + at) / (get(spare + at) + 1) * get(up + at));
        }
    }
}
