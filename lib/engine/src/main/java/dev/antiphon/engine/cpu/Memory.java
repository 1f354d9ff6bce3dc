package dev.antiphon.engine.cpu;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorSpecies;

/** Loads and stores by raw address. Going through one constant segment lets C2 fold the checks away. */
final class Memory {
    static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_PREFERRED;
    static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;
    static final int LANES = FLOATS.length();
    static final long VECTOR_BYTES = FLOATS.vectorByteSize();
    static final long FLOAT_BYTES = Float.BYTES;
    static final long CACHE_LINE = 64;

    /** Columns in a panel: the right-hand side of a product is packed two vectors wide, one row after another. */
    static final int PANEL = 2 * LANES;

    static final long PANEL_BYTES = 2 * VECTOR_BYTES;

    static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);
    static final ValueLayout.OfFloat FLOAT = ValueLayout.JAVA_FLOAT_UNALIGNED;
    static final ByteOrder ORDER = ByteOrder.nativeOrder();

    /**
     * Masking a loop's counter with this keeps C2 from unrolling it. It would load for several rounds at once, and with
     * 16 vector registers spill the sums, which takes three times as long.
     */
    static final long ROLLED = Integer.MAX_VALUE;

    private Memory() {}

    /** The same address, in a form from which C2 can tell that it and all near it lie inside {@link #ALL}. */
    static long bounded(long address) {
        return address & (Long.MAX_VALUE >> 4);
    }

    static float get(long address) {
        return ALL.get(FLOAT, address);
    }

    static void set(long address, float value) {
        ALL.set(FLOAT, address, value);
    }

    static int getInt(long address) {
        return ALL.get(JAVA_INT_UNALIGNED, address);
    }

    static void setInt(long address, int value) {
        ALL.set(JAVA_INT_UNALIGNED, address, value);
    }

    static void copy(long from, long to, int floats) {
        MemorySegment.copy(ALL, from, ALL, to, floats * FLOAT_BYTES);
    }

    static void clear(long address, int floats) {
        for (int i = 0; i < floats; i++) {
            set(address + i * FLOAT_BYTES, 0);
        }
    }

    static int roundUp(int count, int multiple) {
        return Math.ceilDiv(count, multiple) * multiple;
    }
}
