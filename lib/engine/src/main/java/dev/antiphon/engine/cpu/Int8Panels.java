package dev.antiphon.engine.cpu;

import static dev.antiphon.engine.cpu.Memory.ALL;
import static dev.antiphon.engine.cpu.Memory.CACHE_LINE;
import static dev.antiphon.engine.cpu.Memory.FLOAT;
import static dev.antiphon.engine.cpu.Memory.FLOATS;
import static dev.antiphon.engine.cpu.Memory.FLOAT_BYTES;
import static dev.antiphon.engine.cpu.Memory.INTS;
import static dev.antiphon.engine.cpu.Memory.LANES;
import static dev.antiphon.engine.cpu.Memory.ORDER;
import static dev.antiphon.engine.cpu.Memory.PANEL;
import static dev.antiphon.engine.cpu.Memory.PANEL_BYTES;
import static dev.antiphon.engine.cpu.Memory.ROLLED;
import static dev.antiphon.engine.cpu.Memory.VECTOR_BYTES;
import static dev.antiphon.engine.cpu.Memory.bounded;
import static dev.antiphon.engine.cpu.Memory.getInt;
import static dev.antiphon.engine.cpu.Memory.set;
import static jdk.incubator.vector.FloatVector.fromMemorySegment;
import static jdk.incubator.vector.VectorOperators.I2F;
import static jdk.incubator.vector.VectorOperators.LSHL;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.HostMatrix;
import dev.antiphon.engine.Precision;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;

/**
 * int8 weights with a bfloat16 scale for every {@link #BLOCK} inputs of each output.
 *
 * <p>A panel is a list of blocks, which {@link #block} finds. A block is one vector of scales, whose low and high halves
 * serve the panel's left and right vector, and then rows of PANEL ints that each hold four consecutive inputs. Shifts
 * take those apart, so only full-width vectors are needed: a narrower species would be emulated on some hardware.
 *
 * <p>A weight is its int shifted left until its byte is the highest, times the scale. The bytes below it are not masked
 * off, which saves a third of the work. They add a fraction of a step, and its byte was rounded with that in mind.
 */
record Int8Panels(long address, long halfBlocks, int outputs, int inputs) implements Panels {
    static final int BLOCK = 32;
    static final int HIGH_HALF = 0xFFFF_0000;

    private static final int QUADS = BLOCK / 4;
    private static final int BLOCK_INTS = LANES + QUADS * PANEL;
    private static final long BLOCK_BYTES = BLOCK_INTS * FLOAT_BYTES;

    /**
     * Blocks lie by turns in the first and the second half of the memory, so that the hardware fetches two streams.
     * Measured on a Zen 3: one row is a sixth faster, and with four streams eight rows are slower.
     */
    private static final boolean TWO_STREAMS = LANES == 8;

    /** Whether a panel is in one piece, as {@link #fetch} needs. */
    static final boolean CAN_FETCH = !TWO_STREAMS;

    /** What a one in an int's highest byte is worth. */
    private static final float TOP_BYTE = 0x1p24f;

    /** Adding this to a small float leaves it, rounded to the nearest integer, in the low bits. */
    private static final float ROUNDER = 0x1.8p23f;

    static boolean suits(int inputs, Precision precision) {
        return precision == Precision.INT8 && inputs % BLOCK == 0;
    }

    static long panelBytes(int inputs) {
        return inputs / BLOCK * BLOCK_BYTES;
    }

    /** {@code source} must be a whole number of blocks wide. */
    static Int8Panels pack(HostMatrix source, Allocations memory) {
        int panels = Math.ceilDiv(source.rows(), PANEL);
        int blocks = source.cols() / BLOCK;
        long allBlocks = (long) blocks * panels;
        var weights = new Int8Panels(
                memory.dense(BLOCK_BYTES * allBlocks), Math.ceilDiv(allBlocks, 2), source.rows(), source.cols());
        ComputePool.parallelFor(panels, panel -> {
            float[] rows = Panels.sourceRows(source, panel);
            int[] packed = new int[blocks * BLOCK_INTS];
            for (int column = 0; column < PANEL; column++) {
                for (int block = 0; block < blocks; block++) {
                    quantise(rows, (column * blocks + block) * BLOCK, packed, block * BLOCK_INTS, column);
                }
            }
            for (int block = 0; block < blocks; block++) {
                long to = weights.block(panel, block);
                MemorySegment.copy(packed, block * BLOCK_INTS, ALL, ValueLayout.JAVA_INT, to, BLOCK_INTS);
            }
        });
        return weights;
    }

    private static void quantise(float[] values, int first, int[] packed, int block, int column) {
        int largestBits = 0;
        for (int k = 0; k < BLOCK; k++) {
            largestBits = Math.max(largestBits, Float.floatToRawIntBits(values[first + k]) & Integer.MAX_VALUE);
        }
        // Rounded up to bfloat16 before it is used, so that its shortness adds no error and no value passes 127.
        int scaleBits = (Float.floatToRawIntBits(Float.intBitsToFloat(largestBits) / 127) + 0xFFFF) & HIGH_HALF;
        float step = Float.intBitsToFloat(scaleBits);
        if (step / TOP_BYTE < Float.MIN_NORMAL) {
            return;
        }
        scaleBits = Float.floatToRawIntBits(step / TOP_BYTE);
        packed[block + column % LANES] |= column < LANES ? scaleBits >>> 16 : scaleBits;
        float inverse = 256 / step;
        for (int quad = 0; quad < QUADS; quad++) {
            int at = first + 4 * quad;
            int byte0 = byteAbove(0, values[at] * inverse);
            int byte1 = byteAbove(byte0, values[at + 1] * inverse);
            int byte2 = byteAbove(byte1, values[at + 2] * inverse);
            int byte3 = byteAbove(byte2, values[at + 3] * inverse);
            packed[block + LANES + quad * PANEL + column] = byte0 | byte1 << 8 | byte2 << 16 | byte3 << 24;
        }
    }

    /** The byte that, with {@code lower} under it, comes nearest to {@code target}, which is in 256ths of a step. */
    private static int byteAbove(int lower, float target) {
        return ((Float.floatToRawIntBits(target + ROUNDER) - lower + 128) >> 8) & 0xFF;
    }

    /**
     * Brings a panel into the cache by reading a word of each line. So bare a loop keeps many more misses in flight than
     * the kernels do. It writes a word to {@code spare}, only so that the reads are not optimised away. Only where
     * {@link #CAN_FETCH}.
     */
    void fetch(int panel, long spare) {
        long first = bounded(block(panel, 0));
        int lines = (int) (panelBytes(inputs) / CACHE_LINE);
        int sum = 0;
        for (int line = 0; line < lines; line++) {
            sum += getInt(first + line * CACHE_LINE);
        }
        Memory.setInt(spare, sum);
    }

    /** {@code to = from + x · panel} for one row, without unpacking the panel. */
    void multiplyRow(long x, int panel, long from, long to) {
        FloatVector left = fromMemorySegment(FLOATS, ALL, from, ORDER);
        FloatVector right = fromMemorySegment(FLOATS, ALL, from + VECTOR_BYTES, ORDER);
        for (int b = 0; b < inputs / BLOCK; b++) {
            long block = bounded(block(panel, b));
            long row = bounded(x + b * (BLOCK * FLOAT_BYTES));
            FloatVector leftSum = FloatVector.zero(FLOATS);
            FloatVector rightSum = leftSum;
            for (long done = 0; done < BLOCK * FLOAT_BYTES; done = (done + 4 * FLOAT_BYTES) & ROLLED) {
                long quad = block + VECTOR_BYTES + done * (PANEL / 4);
                IntVector l = IntVector.fromMemorySegment(INTS, ALL, quad, ORDER);
                IntVector r = IntVector.fromMemorySegment(INTS, ALL, quad + VECTOR_BYTES, ORDER);
                long at = row + done;
                FloatVector x0 = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, at));
                FloatVector x1 = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, at + FLOAT_BYTES));
                FloatVector x2 = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, at + 2 * FLOAT_BYTES));
                FloatVector x3 = FloatVector.broadcast(FLOATS, ALL.get(FLOAT, at + 3 * FLOAT_BYTES));
                // A quad is summed apart, so that only one addition waits on the quad before.
                FloatVector sum = x0.mul(l.lanewise(LSHL, 24).convert(I2F, 0));
                sum = x1.fma(l.lanewise(LSHL, 16).convert(I2F, 0), sum);
                sum = x2.fma(l.lanewise(LSHL, 8).convert(I2F, 0), sum);
                leftSum = leftSum.add(x3.fma(l.convert(I2F, 0), sum));
                sum = x0.mul(r.lanewise(LSHL, 24).convert(I2F, 0));
                sum = x1.fma(r.lanewise(LSHL, 16).convert(I2F, 0), sum);
                sum = x2.fma(r.lanewise(LSHL, 8).convert(I2F, 0), sum);
                rightSum = rightSum.add(x3.fma(r.convert(I2F, 0), sum));
            }
            IntVector scales = IntVector.fromMemorySegment(INTS, ALL, block, ORDER);
            left = leftSum.fma(scales.lanewise(LSHL, 16).reinterpretAsFloats(), left);
            right = rightSum.fma(scales.and(HIGH_HALF).reinterpretAsFloats(), right);
        }
        left.intoMemorySegment(ALL, to, ORDER);
        right.intoMemorySegment(ALL, to + VECTOR_BYTES, ORDER);
    }

    @Override
    public long floatPanel(int panel, long spare) {
        for (int b = 0; b < inputs / BLOCK; b++) {
            unpack(block(panel, b), spare + b * (BLOCK * PANEL_BYTES));
        }
        return spare;
    }

    private static void unpack(long block, long floats) {
        for (int half = 0; half < 2; half++) {
            FloatVector scale = IntVector.fromMemorySegment(INTS, ALL, block, ORDER)
                    .lanewise(LSHL, 16 - 16 * half)
                    .and(HIGH_HALF)
                    .reinterpretAsFloats();
            long from = bounded(block + (1 + half) * VECTOR_BYTES);
            long to = bounded(floats + half * VECTOR_BYTES);
            for (int quad = 0; quad < QUADS; quad++) {
                IntVector bytes = IntVector.fromMemorySegment(INTS, ALL, from + quad * PANEL_BYTES, ORDER);
                long at = to + quad * (4 * PANEL_BYTES);
                scale.mul(bytes.lanewise(LSHL, 24).convert(I2F, 0)).intoMemorySegment(ALL, at, ORDER);
                scale.mul(bytes.lanewise(LSHL, 16).convert(I2F, 0)).intoMemorySegment(ALL, at + PANEL_BYTES, ORDER);
                scale.mul(bytes.lanewise(LSHL, 8).convert(I2F, 0)).intoMemorySegment(ALL, at + 2 * PANEL_BYTES, ORDER);
                scale.mul(bytes.convert(I2F, 0)).intoMemorySegment(ALL, at + 3 * PANEL_BYTES, ORDER);
            }
        }
    }

    @Override
    public void copyRow(int output, long to) {
        int column = output % PANEL;
        for (int k = 0; k < inputs; k++) {
            long block = block(output / PANEL, k / BLOCK);
            int scales = getInt(block + column % LANES * FLOAT_BYTES);
            float scale = Float.intBitsToFloat(column < LANES ? scales << 16 : scales & HIGH_HALF);
            int bytes = getInt(block + VECTOR_BYTES + k % BLOCK / 4 * PANEL_BYTES + column * FLOAT_BYTES);
            set(to + k * FLOAT_BYTES, scale * (bytes << (24 - 8 * (k % 4))));
        }
    }

    long block(int panel, int block) {
        long index = (long) panel * (inputs / BLOCK) + block;
        return address + BLOCK_BYTES * (TWO_STREAMS ? (index & 1) * halfBlocks + (index >> 1) : index);
    }
}
