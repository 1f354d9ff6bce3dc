package dev.antiphon.engine.cpu;

import static dev.antiphon.engine.cpu.Int8Panels.HIGH_HALF;
import static dev.antiphon.engine.cpu.Int8Rows.RUN_BYTES;
import static dev.antiphon.engine.cpu.Memory.ALL;
import static dev.antiphon.engine.cpu.Memory.FLOAT;
import static dev.antiphon.engine.cpu.Memory.FLOATS;
import static dev.antiphon.engine.cpu.Memory.FLOAT_BYTES;
import static dev.antiphon.engine.cpu.Memory.INTS;
import static dev.antiphon.engine.cpu.Memory.ORDER;
import static dev.antiphon.engine.cpu.Memory.PANEL;
import static dev.antiphon.engine.cpu.Memory.ROLLED;
import static dev.antiphon.engine.cpu.Memory.VECTOR_BYTES;
import static dev.antiphon.engine.cpu.Memory.bounded;
import static jdk.incubator.vector.FloatVector.fromMemorySegment;
import static jdk.incubator.vector.VectorOperators.I2F;
import static jdk.incubator.vector.VectorOperators.LSHL;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.Vector;

/**
 * {@link Int8Tile4} for eight rows, which halves the widening for each row. It needs 19 vector registers.
 *
 * <p>Its loop takes one input at a time. With a whole quad the method is too large for C1 to profile, and the JVM may
 * then never hand it to C2.
 */
final class Int8Tile8 {
    /** One row's four inputs. */
    private static final long QUAD_BYTES = 4 * FLOAT_BYTES;

    private Int8Tile8() {}

    static void multiply(long block, long x, long sums) {
        long first = bounded(block);
        long inputs = bounded(x);
        FloatVector zero = FloatVector.zero(FLOATS);
        FloatVector left0 = zero;
        FloatVector right0 = zero;
        FloatVector left1 = zero;
        FloatVector right1 = zero;
        FloatVector left2 = zero;
        FloatVector right2 = zero;
        FloatVector left3 = zero;
        FloatVector right3 = zero;
        FloatVector left4 = zero;
        FloatVector right4 = zero;
        FloatVector left5 = zero;
        FloatVector right5 = zero;
        FloatVector left6 = zero;
        FloatVector right6 = zero;
        FloatVector left7 = zero;
        FloatVector right7 = zero;
        for (long at = 0; at < RUN_BYTES; at = (at + FLOAT_BYTES) & ROLLED) {
            long quad = first + VECTOR_BYTES + (at & -QUAD_BYTES) * (PANEL / 4);
            // 24, 16, 8 and 0 for the four inputs of a quad.
            int shift = 2 * (int) (~at & (QUAD_BYTES - FLOAT_BYTES));
            Vector<Float> left = IntVector.fromMemorySegment(INTS, ALL, quad, ORDER)
                    .lanewise(LSHL, shift)
                    .convert(I2F, 0);
            Vector<Float> right = IntVector.fromMemorySegment(INTS, ALL, quad + VECTOR_BYTES, ORDER)
                    .lanewise(LSHL, shift)
                    .convert(I2F, 0);
            FloatVector a = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, inputs + at));
            left0 = a.fma(left, left0);
            right0 = a.fma(right, right0);
            a = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, inputs + at + RUN_BYTES));
            left1 = a.fma(left, left1);
            right1 = a.fma(right, right1);
            a = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, inputs + at + 2 * RUN_BYTES));
            left2 = a.fma(left, left2);
            right2 = a.fma(right, right2);
            a = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, inputs + at + 3 * RUN_BYTES));
            left3 = a.fma(left, left3);
            right3 = a.fma(right, right3);
            a = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, inputs + at + 4 * RUN_BYTES));
            left4 = a.fma(left, left4);
            right4 = a.fma(right, right4);
            a = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, inputs + at + 5 * RUN_BYTES));
            left5 = a.fma(left, left5);
            right5 = a.fma(right, right5);
            a = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, inputs + at + 6 * RUN_BYTES));
            left6 = a.fma(left, left6);
            right6 = a.fma(right, right6);
            a = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, inputs + at + 7 * RUN_BYTES));
            left7 = a.fma(left, left7);
            right7 = a.fma(right, right7);
        }
        IntVector scales = IntVector.fromMemorySegment(INTS, ALL, first, ORDER);
        FloatVector leftScale = scales.lanewise(LSHL, 16).reinterpretAsFloats();
        FloatVector rightScale = scales.and(HIGH_HALF).reinterpretAsFloats();
        long to = bounded(sums);
        left0.fma(leftScale, fromMemorySegment(FLOATS, ALL, to, ORDER)).intoMemorySegment(ALL, to, ORDER);
        to += VECTOR_BYTES;
        right0.fma(rightScale, fromMemorySegment(FLOATS, ALL, to, ORDER)).intoMemorySegment(ALL, to, ORDER);
        to += VECTOR_BYTES;
        left1.fma(leftScale, fromMemorySegment(FLOATS, ALL, to, ORDER)).intoMemorySegment(ALL, to, ORDER);
        to += VECTOR_BYTES;
        right1.fma(rightScale, fromMemorySegment(FLOATS, ALL, to, ORDER)).intoMemorySegment(ALL, to, ORDER);
        to += VECTOR_BYTES;
        left2.fma(leftScale, fromMemorySegment(FLOATS, ALL, to, ORDER)).intoMemorySegment(ALL, to, ORDER);
        to += VECTOR_BYTES;
        right2.fma(rightScale, fromMemorySegment(FLOATS, ALL, to, ORDER)).intoMemorySegment(ALL, to, ORDER);
        to += VECTOR_BYTES;
        left3.fma(leftScale, fromMemorySegment(FLOATS, ALL, to, ORDER)).intoMemorySegment(ALL, to, ORDER);
        to += VECTOR_BYTES;
        right3.fma(rightScale, fromMemorySegment(FLOATS, ALL, to, ORDER)).intoMemorySegment(ALL, to, ORDER);
        to += VECTOR_BYTES;
        left4.fma(leftScale, fromMemorySegment(FLOATS, ALL, to, ORDER)).intoMemorySegment(ALL, to, ORDER);
        to += VECTOR_BYTES;
        right4.fma(rightScale, fromMemorySegment(FLOATS, ALL, to, ORDER)).intoMemorySegment(ALL, to, ORDER);
        to += VECTOR_BYTES;
        left5.fma(leftScale, fromMemorySegment(FLOATS, ALL, to, ORDER)).intoMemorySegment(ALL, to, ORDER);
        to += VECTOR_BYTES;
        right5.fma(rightScale, fromMemorySegment(FLOATS, ALL, to, ORDER)).intoMemorySegment(ALL, to, ORDER);
        to += VECTOR_BYTES;
        left6.fma(leftScale, fromMemorySegment(FLOATS, ALL, to, ORDER)).intoMemorySegment(ALL, to, ORDER);
        to += VECTOR_BYTES;
        right6.fma(rightScale, fromMemorySegment(FLOATS, ALL, to, ORDER)).intoMemorySegment(ALL, to, ORDER);
        to += VECTOR_BYTES;
        left7.fma(leftScale, fromMemorySegment(FLOATS, ALL, to, ORDER)).intoMemorySegment(ALL, to, ORDER);
        to += VECTOR_BYTES;
        right7.fma(rightScale, fromMemorySegment(FLOATS, ALL, to, ORDER)).intoMemorySegment(ALL, to, ORDER);
    }
}
