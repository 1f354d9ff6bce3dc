package dev.antiphon.engine.cpu;

import static dev.antiphon.engine.cpu.Memory.ALL;
import static dev.antiphon.engine.cpu.Memory.FLOAT_BYTES;
import static dev.antiphon.engine.cpu.Memory.INTS;
import static dev.antiphon.engine.cpu.Memory.LANES;
import static dev.antiphon.engine.cpu.Memory.ORDER;
import static dev.antiphon.engine.cpu.Memory.PANEL_BYTES;
import static dev.antiphon.engine.cpu.Memory.VECTOR_BYTES;
import static dev.antiphon.engine.cpu.Memory.bounded;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.LSHL;

import jdk.incubator.vector.IntVector;

/**
 * Panels of IEEE half floats. A row is one vector of ints, whose low and high halves are the left and right vector. The
 * Vector API cannot convert halves, so shifts and a multiplication do.
 */
final class Halves {
    private static final float LARGEST = 65504;
    private static final float SMALLEST_NORMAL = 0x1p-14f;

    /** A half's sign, exponent and fraction, once they are where a float has them. */
    private static final int FIELDS = 0x8FFF_E000;

    /** Makes up the difference between the two exponents' biases. */
    private static final float REBIAS = 0x1p112f;

    private Halves() {}

    /**
     * Writes only zeros and finite normal numbers, whichever is nearest. {@link #widen} knows no infinity, and would
     * multiply a subnormal float, which some processors take a hundred times as long over.
     */
    static void set(long row, int column, float value) {
        float kept = Math.abs(value) < SMALLEST_NORMAL
                ? (float) Math.rint(value / SMALLEST_NORMAL) * SMALLEST_NORMAL
                : Math.clamp(value, -LARGEST, LARGEST);
        long offset = column % LANES * FLOAT_BYTES + column / LANES * (long) Short.BYTES;
        ALL.set(JAVA_SHORT_UNALIGNED, row + offset, Float.floatToFloat16(kept));
    }

    static void widen(long halves, int rows, long floats) {
        long from = bounded(halves);
        long to = bounded(floats);
        for (int row = 0; row < rows; row++) {
            IntVector pairs = IntVector.fromMemorySegment(INTS, ALL, from + row * VECTOR_BYTES, ORDER);
            pairs.lanewise(LSHL, 16)
                    .lanewise(ASHR, 3)
                    .and(FIELDS)
                    .reinterpretAsFloats()
                    .mul(REBIAS)
                    .intoMemorySegment(ALL, to + row * PANEL_BYTES, ORDER);
            pairs.lanewise(ASHR, 3)
                    .and(FIELDS)
                    .reinterpretAsFloats()
                    .mul(REBIAS)
                    .intoMemorySegment(ALL, to + row * PANEL_BYTES + VECTOR_BYTES, ORDER);
        }
    }
}
