package dev.antiphon.engine.cuda;

import static dev.antiphon.engine.Tensor.ELEMENT_BYTES;
import static dev.antiphon.engine.cuda.Driver.check;
import static jcuda.driver.CUmemorytype.CU_MEMORYTYPE_UNIFIED;

import dev.antiphon.engine.Tensor;
import java.lang.foreign.MemorySegment;
import java.util.function.ObjLongConsumer;
import jcuda.driver.CUDA_MEMCPY2D;
import jcuda.driver.JCudaDriver;

/**
 * Copies between Java arrays and tensors through a pinned buffer. Writes take one part of it after another, so they
 * wait for the GPU only when it is full.
 */
final class Transfers {
    static final int BUFFER_ELEMENTS = 1 << 20;

    private final CudaStream stream;
    private final MemorySegment buffer;

    /** The bytes at the buffer's start that queued copies may still use. */
    private long used;

    Transfers(CudaStream stream) {
        this.stream = stream;
        buffer = MemorySegment.ofBuffer(stream.allocatePinned(BUFFER_ELEMENTS * ELEMENT_BYTES));
    }

    void write(MemorySegment from, Tensor to) {
        forEachPiece(to, 0, (piece, offset) -> {
            MemorySegment staged = reserve(piece);
            staged.copyFrom(from.asSlice(offset, staged.byteSize()));
            copy(shapedLike(piece, staged), piece);
        });
    }

    void read(Tensor from, MemorySegment to) {
        forEachPiece(from, 0, (piece, offset) -> {
            MemorySegment staged = reserve(piece);
            copy(piece, shapedLike(piece, staged));
            drain();
            to.asSlice(offset).copyFrom(staged);
        });
    }

    /** Halves a tensor until its pieces fit the buffer. Each comes with its offset in bytes in the host's array. */
    private static void forEachPiece(Tensor tensor, long offset, ObjLongConsumer<Tensor> action) {
        if (tensor.size() > BUFFER_ELEMENTS) {
            boolean byRows = tensor.rows() > 1;
            int length = byRows ? tensor.rows() : tensor.cols();
            int half = length / 2;
            Tensor first = byRows ? tensor.rowRange(0, half) : tensor.colRange(0, half);
            Tensor second = byRows ? tensor.rowRange(half, length - half) : tensor.colRange(half, length - half);
            forEachPiece(first, offset, action);
            forEachPiece(second, offset + first.size() * ELEMENT_BYTES, action);
        } else if (tensor.size() > 0) {
            action.accept(tensor, offset);
        }
    }

    private MemorySegment reserve(Tensor piece) {
        long bytes = piece.size() * ELEMENT_BYTES;
        if (used + bytes > buffer.byteSize()) {
            drain();
        }
        used += bytes;
        return buffer.asSlice(used - bytes, bytes);
    }

    private void drain() {
        stream.await();
        used = 0;
    }

    private static Tensor shapedLike(Tensor piece, MemorySegment staged) {
        return new Tensor(piece.type(), staged.address(), piece.rows(), piece.cols(), piece.cols());
    }

    /** The driver tells from an address which side it is on. */
    private void copy(Tensor from, Tensor to) {
        boolean oneRun = from.isDense() && to.isDense();
        CUDA_MEMCPY2D copy = new CUDA_MEMCPY2D();
        copy.WidthInBytes = (oneRun ? from.size() : from.cols()) * ELEMENT_BYTES;
        copy.Height = oneRun ? 1 : from.rows();
        copy.srcMemoryType = CU_MEMORYTYPE_UNIFIED;
        copy.srcDevice = Driver.pointer(from.address());
        copy.srcPitch = oneRun ? copy.WidthInBytes : from.strideBytes();
        copy.dstMemoryType = CU_MEMORYTYPE_UNIFIED;
        copy.dstDevice = Driver.pointer(to.address());
        copy.dstPitch = oneRun ? copy.WidthInBytes : to.strideBytes();
        check(JCudaDriver.cuMemcpy2DAsync(copy, stream.handleOutsideGraph()), "copying between host and GPU");
    }
}
