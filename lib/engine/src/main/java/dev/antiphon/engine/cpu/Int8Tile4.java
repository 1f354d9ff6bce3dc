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
 * Four rows times one block of {@link Int8Panels}, whose weights are widened in registers. It takes all 16 of AVX2's.
 *
 * <p>The exits between a quad's steps are never taken. Without them C2 loads for all four steps at once and spills the
 * sums, which takes over twice as long.
 */
final class Int8Tile4 {
    private Int8Tile4() {}

    /**
     * {@code sums += x · block}, for {@code x} of [4 × BLOCK] and {@code sums} of [4 × PANEL].
     *
     * @param end {@link Int8Rows#RUN_BYTES}, as an argument so that C2 cannot drop the exits
     */
    static void multiply(long block, long x, long end, long sums) {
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
        for (long at = 0; at < end; at = (at + 4 * FLOAT_BYTES) & ROLLED) {
            long quad = first + VECTOR_BYTES + at * (PANEL / 4);
            IntVector l = IntVector.fromMemorySegment(INTS, ALL, quad, ORDER);
            IntVector r = IntVector.fromMemorySegment(INTS, ALL, quad + VECTOR_BYTES, ORDER);
            Vector<Float> left = l.lanewise(LSHL, 24).convert(I2F, 0);
            Vector<Float> right = r.lanewise(LSHL, 24).convert(I2F, 0);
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
            if (at >= end - FLOAT_BYTES) {
                break;
            }
            left = l.lanewise(LSHL, 16).convert(I2F, 0);
            right = r.lanewise(LSHL, 16).convert(I2F, 0);
            a = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, inputs + at + FLOAT_BYTES));
            left0 = a.fma(left, left0);
            right0 = a.fma(right, right0);
            a = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, inputs + at + RUN_BYTES + FLOAT_BYTES));
            left1 = a.fma(left, left1);
            right1 = a.fma(right, right1);
            a = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, inputs + at + 2 * RUN_BYTES + FLOAT_BYTES));
            left2 = a.fma(left, left2);
            right2 = a.fma(right, right2);
            a = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, inputs + at + 3 * RUN_BYTES + FLOAT_BYTES));
            left3 = a.fma(left, left3);
            right3 = a.fma(right, right3);
            if (at >= end - 2 * FLOAT_BYTES) {
                break;
            }
            left = l.lanewise(LSHL, 8).convert(I2F, 0);
            right = r.lanewise(LSHL, 8).convert(I2F, 0);
            a = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, inputs + at + 2 * FLOAT_BYTES));
            left0 = a.fma(left, left0);
            right0 = a.fma(right, right0);
            a = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, inputs + at + RUN_BYTES + 2 * FLOAT_BYTES));
            left1 = a.fma(left, left1);
            right1 = a.fma(right, right1);
            a = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, inputs + at + 2 * RUN_BYTES + 2 * FLOAT_BYTES));
            left2 = a.fma(left, left2);
            right2 = a.fma(right, right2);
            a = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, inputs + at + 3 * RUN_BYTES + 2 * FLOAT_BYTES));
            left3 = a.fma(left, left3);
            right3 = a.fma(right, right3);
            if (at >= end - 3 * FLOAT_BYTES) {
                break;
            }
            left = l.convert(I2F, 0);
            right = r.convert(I2F, 0);
            a = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, inputs + at + 3 * FLOAT_BYTES));
            left0 = a.fma(left, left0);
            right0 = a.fma(right, right0);
            a = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, inputs + at + RUN_BYTES + 3 * FLOAT_BYTES));
            left1 = a.fma(left, left1);
            right1 = a.fma(right, right1);
            a = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, inputs + at + 2 * RUN_BYTES + 3 * FLOAT_BYTES));
            left2 = a.fma(left, left2);
            right2 = a.fma(right, right2);
            a = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, inputs + at + 3 * RUN_BYTES + 3 * FLOAT_BYTES));
            left3 = a.fma(left, left3);
            right3 = a.fma(right, right3);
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
    }
}
