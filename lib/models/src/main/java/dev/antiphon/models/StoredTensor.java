package dev.antiphon.models;

import dev.antiphon.engine.HostMatrix;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Objects;

/** Where a tensor lies in its file, in bytes. Its type is checked only when it is used, as many never are. */
record StoredTensor(WeightFile file, String name, String type, List<Integer> shape, long position, long length)
        implements NamedTensor {
    /** Values converted at a time: few enough to stay in the core's own cache between reading and widening. */
    private static final int CHUNK = 1 << 15;

    private static final ThreadLocal<Scratch> SCRATCH = ThreadLocal.withInitial(Scratch::new);

    @Override
    public HostMatrix asMatrix() {
        int width = switch (type) {
            case "F32" -> Float.BYTES;
            case "F16", "BF16" -> Short.BYTES;
            default -> throw new ModelException(name + " is stored as " + type + ", not as F32, F16 or BF16");
        };
        int rows = shape.size() < 2 ? 1 : shape.getFirst();
        // A double cannot overflow, whatever the header claims.
        double cols = shape.stream()
                .skip(shape.size() < 2 ? 0 : 1)
                .mapToDouble(Integer::doubleValue)
                .reduce(1, (a, b) -> a * b);
        if (cols > Integer.MAX_VALUE || ((long) cols) * rows * width != length) {
            throw file.damaged("the shape of " + name + " does not match its bytes");
        }
        return new Matrix(this, rows, (int) cols, width);
    }

    private record Matrix(StoredTensor tensor, int rows, int cols, int width) implements HostMatrix {
        @Override
        public void read(int firstRow, int count, float[] to, int offset) {
            Objects.checkFromIndexSize(firstRow, count, rows);
            long start = tensor.position + (long) firstRow * cols * width;
            int total = Math.multiplyExact(count, cols);
            Scratch scratch = SCRATCH.get();
            for (int done = 0; done < total; ) {
                int values = Math.min(CHUNK, total - done);
                tensor.file.read(scratch.bytes.clear().limit(values * width), start + (long) done * width);
                scratch.bytes.flip();
                switch (tensor.type) {
                    case "BF16" -> widenBrainFloats(scratch.halves(values), values, to, offset + done);
                    case "F16" -> widenHalfFloats(scratch.halves(values), values, to, offset + done);
                    default -> scratch.bytes.asFloatBuffer().get(to, offset + done, values);
                }
                done += values;
            }
        }
    }

    // Two plain loops over arrays, which C2 vectorises.
    private static void widenBrainFloats(short[] from, int count, float[] to, int offset) {
        for (int i = 0; i < count; i++) {
            to[offset + i] = Float.intBitsToFloat(from[i] << 16);
        }
    }

    private static void widenHalfFloats(short[] from, int count, float[] to, int offset) {
        for (int i = 0; i < count; i++) {
            to[offset + i] = Float.float16ToFloat(from[i]);
        }
    }

    private static final class Scratch {
        final ByteBuffer bytes = ByteBuffer.allocateDirect(CHUNK * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        private final short[] halves = new short[CHUNK];

        short[] halves(int count) {
            bytes.asShortBuffer().get(halves, 0, count);
            return halves;
        }
    }
}
