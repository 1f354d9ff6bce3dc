package dev.antiphon.models;

import dev.antiphon.engine.HostMatrix;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Objects;

/**
 * A vector or matrix in a GGUF file, whose rows are dequantised as they are read.
 *
 * @param position of its first byte in the file
 * @param interleavedHead the size of a head whose two halves are stored interleaved, or 0 if all is in order
 */
record GgufTensor(WeightFile file, GgufType type, List<Integer> shape, long position, int interleavedHead)
        implements NamedTensor, HostMatrix {
    /** Values converted at a time: a whole number of blocks of every type. */
    private static final int CHUNK = 1 << 15;

    private static final ThreadLocal<ByteBuffer> SCRATCH = ThreadLocal.withInitial(
            () -> ByteBuffer.allocateDirect(CHUNK * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN));

    GgufTensor in(WeightFile reopened) {
        return new GgufTensor(reopened, type, shape, position, interleavedHead);
    }

    GgufTensor interleaved(int headSize) {
        return new GgufTensor(file, type, shape, position, headSize);
    }

    @Override
    public int rows() {
        return shape.size() < 2 ? 1 : shape.getFirst();
    }

    @Override
    public int cols() {
        return shape.getLast();
    }

    long rowBytes() {
        return type.bytesOf(cols());
    }

    @Override
    public HostMatrix asMatrix() {
        return this;
    }

    @Override
    public void read(int firstRow, int count, float[] to, int offset) {
        Objects.checkFromIndexSize(firstRow, count, rows());
        if (interleavedHead == 0) {
            readStored(firstRow, count, to, offset);
        } else if (shape.size() == 2) {
            for (int row = 0; row < count; row++) {
                readStored(stored(firstRow + row), 1, to, offset + row * cols());
            }
        } else if (count == 1) {
            // A bias has a value for each row of its matrix.
            float[] values = interleaved(0).toArray();
            for (int i = 0; i < values.length; i++) {
                to[offset + i] = values[stored(i)];
            }
        }
    }

    /** transformers rotates a head's two halves against each other, and llama.cpp's llama rotates neighbours. */
    private int stored(int row) {
        int half = interleavedHead / 2;
        int within = row % interleavedHead;
        return row - within + within % half * 2 + within / half;
    }

    private void readStored(int firstRow, int count, float[] to, int offset) {
        long start = position + firstRow * rowBytes();
        int total = Math.multiplyExact(count, cols());
        ByteBuffer bytes = SCRATCH.get();
        for (int done = 0; done < total; ) {
            int values = Math.min(CHUNK, total - done);
            file.read(bytes.clear().limit((int) type.bytesOf(values)), start + type.bytesOf(done));
            type.dequantise(bytes, values, to, offset + done);
            done += values;
        }
    }
}
