package dev.antiphon.engine.cpu;

import static dev.antiphon.engine.cpu.Memory.ALL;
import static dev.antiphon.engine.cpu.Memory.FLOAT;
import static dev.antiphon.engine.cpu.Memory.FLOATS;
import static dev.antiphon.engine.cpu.Memory.FLOAT_BYTES;
import static dev.antiphon.engine.cpu.Memory.LANES;
import static dev.antiphon.engine.cpu.Memory.ORDER;
import static dev.antiphon.engine.cpu.Memory.PANEL;
import static dev.antiphon.engine.cpu.Memory.PANEL_BYTES;
import static dev.antiphon.engine.cpu.Memory.ROLLED;
import static dev.antiphon.engine.cpu.Memory.VECTOR_BYTES;
import static dev.antiphon.engine.cpu.Memory.bounded;
import static jdk.incubator.vector.FloatVector.fromMemorySegment;

import jdk.incubator.vector.FloatVector;

/**
 * The inner kernel of every float product: some rows times one panel, with the sums held in registers. Each sum runs
 * over the depth in order whatever the tile, so a row's result does not depend on the rows beside it.
 */
final class Tiles {
    /** Eight rows need 19 vector registers. AVX-512 and Arm have 32; narrower x86 has 16. */
    static final boolean EIGHT_ROWS_FIT =
            LANES >= 16 || System.getProperty("os.arch", "").equals("aarch64");

    private Tiles() {}

    /**
     * {@code to = from + a · panel}, for {@code a} of [rows × depth]. Strides are in bytes. {@code from} may be {@code
     * to}, and a {@code fromStride} of 0 starts every row from the same values.
     */
    static void multiply(
            int rows, long a, long aStride, long panel, int depth, long from, long fromStride, long to, long toStride) {
        int r = 0;
        for (; EIGHT_ROWS_FIT && rows - r > 4; r += 8) {
            rows8(
                    rows - r - 1,
                    a + r * aStride,
                    aStride,
                    panel,
                    depth,
                    from + r * fromStride,
                    fromStride,
                    to + r * toStride,
                    toStride);
        }
        for (; r < rows; r += 4) {
            rows4(
                    rows - r - 1,
                    a + r * aStride,
                    aStride,
                    panel,
                    depth,
                    from + r * fromStride,
                    fromStride,
                    to + r * toStride,
                    toStride);
        }
    }

    /** Rows past {@code last}, which is at least 4, repeat that one. */
    private static void rows8(
            int last, long a, long aStride, long panel, int depth, long from, long fromStride, long to, long toStride) {
        int r5 = Math.min(5, last);
        int r6 = Math.min(6, last);
        int r7 = Math.min(7, last);
        long a0 = bounded(a);
        long a1 = bounded(a + aStride);
        long a2 = bounded(a + 2 * aStride);
        long a3 = bounded(a + 3 * aStride);
        long a4 = bounded(a + 4 * aStride);
        long a5 = bounded(a + r5 * aStride);
        long a6 = bounded(a + r6 * aStride);
        long a7 = bounded(a + r7 * aStride);
        long b = bounded(panel);
        FloatVector left0 = fromMemorySegment(FLOATS, ALL, from, ORDER);
        FloatVector right0 = fromMemorySegment(FLOATS, ALL, from + VECTOR_BYTES, ORDER);
        FloatVector left1 = fromMemorySegment(FLOATS, ALL, from + fromStride, ORDER);
        FloatVector right1 = fromMemorySegment(FLOATS, ALL, from + fromStride + VECTOR_BYTES, ORDER);
        FloatVector left2 = fromMemorySegment(FLOATS, ALL, from + 2 * fromStride, ORDER);
        FloatVector right2 = fromMemorySegment(FLOATS, ALL, from + 2 * fromStride + VECTOR_BYTES, ORDER);
        FloatVector left3 = fromMemorySegment(FLOATS, ALL, from + 3 * fromStride, ORDER);
        FloatVector right3 = fromMemorySegment(FLOATS, ALL, from + 3 * fromStride + VECTOR_BYTES, ORDER);
        FloatVector left4 = fromMemorySegment(FLOATS, ALL, from + 4 * fromStride, ORDER);
        FloatVector right4 = fromMemorySegment(FLOATS, ALL, from + 4 * fromStride + VECTOR_BYTES, ORDER);
        FloatVector left5 = fromMemorySegment(FLOATS, ALL, from + r5 * fromStride, ORDER);
        FloatVector right5 = fromMemorySegment(FLOATS, ALL, from + r5 * fromStride + VECTOR_BYTES, ORDER);
        FloatVector left6 = fromMemorySegment(FLOATS, ALL, from + r6 * fromStride, ORDER);
        FloatVector right6 = fromMemorySegment(FLOATS, ALL, from + r6 * fromStride + VECTOR_BYTES, ORDER);
        FloatVector left7 = fromMemorySegment(FLOATS, ALL, from + r7 * fromStride, ORDER);
        FloatVector right7 = fromMemorySegment(FLOATS, ALL, from + r7 * fromStride + VECTOR_BYTES, ORDER);
        for (int k = 0; k < depth; k++) {
            FloatVector left = fromMemorySegment(FLOATS, ALL, b + k * PANEL_BYTES, ORDER);
            FloatVector right = fromMemorySegment(FLOATS, ALL, b + k * PANEL_BYTES + VECTOR_BYTES, ORDER);
            FloatVector x = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, a0 + k * FLOAT_BYTES));
            left0 = x.fma(left, left0);
            right0 = x.fma(right, right0);
            x = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, a1 + k * FLOAT_BYTES));
            left1 = x.fma(left, left1);
            right1 = x.fma(right, right1);
            x = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, a2 + k * FLOAT_BYTES));
            left2 = x.fma(left, left2);
            right2 = x.fma(right, right2);
            x = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, a3 + k * FLOAT_BYTES));
            left3 = x.fma(left, left3);
            right3 = x.fma(right, right3);
            x = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, a4 + k * FLOAT_BYTES));
            left4 = x.fma(left, left4);
            right4 = x.fma(right, right4);
            x = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, a5 + k * FLOAT_BYTES));
            left5 = x.fma(left, left5);
            right5 = x.fma(right, right5);
            x = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, a6 + k * FLOAT_BYTES));
            left6 = x.fma(left, left6);
            right6 = x.fma(right, right6);
            x = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, a7 + k * FLOAT_BYTES));
            left7 = x.fma(left, left7);
            right7 = x.fma(right, right7);
        }
        left0.intoMemorySegment(ALL, to, ORDER);
        right0.intoMemorySegment(ALL, to + VECTOR_BYTES, ORDER);
        left1.intoMemorySegment(ALL, to + toStride, ORDER);
        right1.intoMemorySegment(ALL, to + toStride + VECTOR_BYTES, ORDER);
        left2.intoMemorySegment(ALL, to + 2 * toStride, ORDER);
        right2.intoMemorySegment(ALL, to + 2 * toStride + VECTOR_BYTES, ORDER);
        left3.intoMemorySegment(ALL, to + 3 * toStride, ORDER);
        right3.intoMemorySegment(ALL, to + 3 * toStride + VECTOR_BYTES, ORDER);
        left4.intoMemorySegment(ALL, to + 4 * toStride, ORDER);
        right4.intoMemorySegment(ALL, to + 4 * toStride + VECTOR_BYTES, ORDER);
        left5.intoMemorySegment(ALL, to + r5 * toStride, ORDER);
        right5.intoMemorySegment(ALL, to + r5 * toStride + VECTOR_BYTES, ORDER);
        left6.intoMemorySegment(ALL, to + r6 * toStride, ORDER);
        right6.intoMemorySegment(ALL, to + r6 * toStride + VECTOR_BYTES, ORDER);
        left7.intoMemorySegment(ALL, to + r7 * toStride, ORDER);
        right7.intoMemorySegment(ALL, to + r7 * toStride + VECTOR_BYTES, ORDER);
    }

    /** Rows past {@code last} repeat that one. That is free: fewer sums would only wait for their own last result. */
    private static void rows4(
            int last, long a, long aStride, long panel, int depth, long from, long fromStride, long to, long toStride) {
        int r1 = Math.min(1, last);
        int r2 = Math.min(2, last);
        int r3 = Math.min(3, last);
        long a0 = bounded(a);
        long a1 = bounded(a + r1 * aStride);
        long a2 = bounded(a + r2 * aStride);
        long a3 = bounded(a + r3 * aStride);
        long b = bounded(panel);
        FloatVector left0 = fromMemorySegment(FLOATS, ALL, from, ORDER);
        FloatVector right0 = fromMemorySegment(FLOATS, ALL, from + VECTOR_BYTES, ORDER);
        FloatVector left1 = fromMemorySegment(FLOATS, ALL, from + r1 * fromStride, ORDER);
        FloatVector right1 = fromMemorySegment(FLOATS, ALL, from + r1 * fromStride + VECTOR_BYTES, ORDER);
        FloatVector left2 = fromMemorySegment(FLOATS, ALL, from + r2 * fromStride, ORDER);
        FloatVector right2 = fromMemorySegment(FLOATS, ALL, from + r2 * fromStride + VECTOR_BYTES, ORDER);
        FloatVector left3 = fromMemorySegment(FLOATS, ALL, from + r3 * fromStride, ORDER);
        FloatVector right3 = fromMemorySegment(FLOATS, ALL, from + r3 * fromStride + VECTOR_BYTES, ORDER);
        // Three steps share the cost of the addresses. The exits between them keep their loads apart.
        long end = depth * FLOAT_BYTES;
        for (long at = 0; at < end; at = (at + 3 * FLOAT_BYTES) & ROLLED) {
            FloatVector left = fromMemorySegment(FLOATS, ALL, b + at * PANEL, ORDER);
            FloatVector right = fromMemorySegment(FLOATS, ALL, b + at * PANEL + VECTOR_BYTES, ORDER);
            FloatVector x = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, a0 + at));
            left0 = x.fma(left, left0);
            right0 = x.fma(right, right0);
            x = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, a1 + at));
            left1 = x.fma(left, left1);
            right1 = x.fma(right, right1);
            x = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, a2 + at));
            left2 = x.fma(left, left2);
            right2 = x.fma(right, right2);
            x = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, a3 + at));
            left3 = x.fma(left, left3);
            right3 = x.fma(right, right3);
            if (at >= end - FLOAT_BYTES) {
                break;
            }
            left = fromMemorySegment(FLOATS, ALL, b + at * PANEL + PANEL_BYTES, ORDER);
            right = fromMemorySegment(FLOATS, ALL, b + at * PANEL + PANEL_BYTES + VECTOR_BYTES, ORDER);
            x = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, a0 + at + FLOAT_BYTES));
            left0 = x.fma(left, left0);
            right0 = x.fma(right, right0);
            x = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, a1 + at + FLOAT_BYTES));
            left1 = x.fma(left, left1);
            right1 = x.fma(right, right1);
            x = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, a2 + at + FLOAT_BYTES));
            left2 = x.fma(left, left2);
            right2 = x.fma(right, right2);
            x = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, a3 + at + FLOAT_BYTES));
            left3 = x.fma(left, left3);
            right3 = x.fma(right, right3);
            if (at >= end - 2 * FLOAT_BYTES) {
                break;
            }
            left = fromMemorySegment(FLOATS, ALL, b + at * PANEL + 2 * PANEL_BYTES, ORDER);
            right = fromMemorySegment(FLOATS, ALL, b + at * PANEL + 2 * PANEL_BYTES + VECTOR_BYTES, ORDER);
            x = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, a0 + at + 2 * FLOAT_BYTES));
            left0 = x.fma(left, left0);
            right0 = x.fma(right, right0);
            x = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, a1 + at + 2 * FLOAT_BYTES));
            left1 = x.fma(left, left1);
            right1 = x.fma(right, right1);
            x = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, a2 + at + 2 * FLOAT_BYTES));
            left2 = x.fma(left, left2);
            right2 = x.fma(right, right2);
            x = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, a3 + at + 2 * FLOAT_BYTES));
            left3 = x.fma(left, left3);
            right3 = x.fma(right, right3);
        }
        left0.intoMemorySegment(ALL, to, ORDER);
        right0.intoMemorySegment(ALL, to + VECTOR_BYTES, ORDER);
        left1.intoMemorySegment(ALL, to + r1 * toStride, ORDER);
        right1.intoMemorySegment(ALL, to + r1 * toStride + VECTOR_BYTES, ORDER);
        left2.intoMemorySegment(ALL, to + r2 * toStride, ORDER);
        right2.intoMemorySegment(ALL, to + r2 * toStride + VECTOR_BYTES, ORDER);
        left3.intoMemorySegment(ALL, to + r3 * toStride, ORDER);
        right3.intoMemorySegment(ALL, to + r3 * toStride + VECTOR_BYTES, ORDER);
    }
}
