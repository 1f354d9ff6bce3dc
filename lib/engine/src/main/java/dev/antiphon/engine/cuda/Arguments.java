package dev.antiphon.engine.cuda;

import dev.antiphon.engine.Epilogue;
import dev.antiphon.engine.Fusions.Norm;
import dev.antiphon.engine.KvRows;
import dev.antiphon.engine.KvType;
import dev.antiphon.engine.Past;
import dev.antiphon.engine.Taps;
import dev.antiphon.engine.Tensor;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import jcuda.Pointer;
import org.jspecify.annotations.Nullable;

/** Writes a kernel's arguments as the C structs of the same names. The driver copies them, so one buffer serves all. */
final class Arguments {
    /** Stands for an argument that a kernel can do without. */
    enum Absent {
        NORM
    }

    private static final int MOST_ARGUMENTS = 8;
    private static final int SLOT_BYTES = 128;

    /** A pointer to each slot, then the slots. */
    private final ByteBuffer buffer =
            ByteBuffer.allocateDirect(slot(MOST_ARGUMENTS)).order(ByteOrder.nativeOrder());

    private final Pointer pointers = Pointer.to(buffer);
    private final long start = MemorySegment.ofBuffer(buffer).address();

    Arguments() {
        for (int i = 0; i < MOST_ARGUMENTS; i++) {
            buffer.putLong(start + slot(i));
        }
    }

    /** Valid until the next call. */
    Pointer of(Object... values) {
        for (int i = 0; i < values.length; i++) {
            buffer.position(slot(i));
            put(values[i]);
        }
        return pointers;
    }

    /** The same as {@link #of}, as an address. */
    long addressOf(Object... values) {
        of(values);
        return start;
    }

    private static int slot(int index) {
        return MOST_ARGUMENTS * Long.BYTES + index * SLOT_BYTES;
    }

    private void put(Object value) {
        switch (value) {
            case Integer number -> buffer.putInt(number);
            case Float number -> buffer.putFloat(number);
            case Long address -> buffer.putLong(address);
            case Tensor tensor -> putTensor(tensor);
            case Bf16Matrix matrix -> putView(matrix.address(), matrix.rows(), matrix.cols(), matrix.cols());
            case CudaKvCache cache ->
                buffer.putLong(cache.address())
                        .putInt(cache.heads())
                        .putInt(cache.headSize())
                        .putInt(cache.width())
                        .putInt(cache.type() == KvType.FP8 ? 1 : 0);
            case Norm(Tensor gain, float epsilon) -> {
                putTensor(gain);
                buffer.putFloat(epsilon);
            }
            case Absent _ -> putTensor(null);
            case Taps(int count, int stride, int dilation, int padding) ->
                buffer.putInt(count).putInt(stride).putInt(dilation).putInt(padding);
            case Epilogue epilogue -> {
                putTensor(epilogue.bias());
                putTensor(epilogue.residual());
                buffer.putInt(
                        switch (epilogue.activation()) {
                            case NONE -> 0;
                            case GELU -> 1;
                            case TANH -> 2;
                            case GELU_TANH -> 3;
                        });
            }
            case Past past -> {
                putTensor(past.frames());
                putTensor(past.kept());
                buffer.putInt(past.reach());
            }
            case KvRows rows -> {
                putTensor(rows.sequences());
                putTensor(rows.positions());
                putTensor(rows.visible());
                putTensor(rows.pageTable());
            }
            default -> throw new IllegalArgumentException("no kernel takes a " + value.getClass());
        }
    }

    private void putTensor(@Nullable Tensor tensor) {
        if (tensor == null) {
            putView(0, 0, 0, 0);
        } else {
            putView(tensor.address(), tensor.rows(), tensor.cols(), tensor.stride());
        }
    }

    /** A pointer and three sizes, padded to the pointer's alignment. */
    private void putView(long address, int first, int second, int third) {
        buffer.putLong(address).putInt(first).putInt(second).putInt(third).putInt(0);
    }
}
