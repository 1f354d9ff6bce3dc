package dev.antiphon.engine.cuda;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.antiphon.engine.Tensor;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** Products on the tensor cores. Thread-safe. All back ends share one, since closing it waits for the whole GPU. */
final class CublasLt implements AutoCloseable {
    static final long WORKSPACE_BYTES = 32 << 20;

    // From cublasLt.h and the headers that it includes.
    private static final int FLOAT32 = 0;
    private static final int BFLOAT16 = 14;
    private static final int COMPUTE_IN_FLOAT32 = 68;
    private static final int OPERATION_ON_A = 3;
    private static final int TRANSPOSE = 1;

    private final NativeLibrary library;
    private final MemorySegment handle;
    private final MemorySegment operation;
    private final MemorySegment one = Arena.ofAuto().allocateFrom(JAVA_FLOAT, 1f);
    private final MemorySegment zero = Arena.ofAuto().allocateFrom(JAVA_FLOAT, 0f);

    /** The GPU's context must be current. */
    CublasLt(NativeLibrary library) {
        this.library = library;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment created = arena.allocate(ADDRESS);
            library.call("cublasLtCreate", created);
            handle = created.get(ADDRESS, 0);
            library.call("cublasLtMatmulDescCreate", created, COMPUTE_IN_FLOAT32, FLOAT32);
            operation = created.get(ADDRESS, 0);
            MemorySegment value = arena.allocateFrom(JAVA_INT, TRANSPOSE);
            library.call("cublasLtMatmulDescSetAttribute", operation, OPERATION_ON_A, value, value.byteSize());
        }
    }

    /** {@code out = x · weightsᵀ}. {@code workspace} is the address of {@link #WORKSPACE_BYTES} of the stream's own. */
    void multiply(Bf16Matrix x, Bf16Matrix weights, Tensor out, long workspace, CudaStream stream) {
        List<MemorySegment> layouts = new ArrayList<>();
        try {
            layouts.add(layout(BFLOAT16, weights.rows(), weights.cols(), weights.cols()));
            layouts.add(layout(BFLOAT16, x.rows(), x.cols(), x.cols()));
            layouts.add(layout(FLOAT32, out.rows(), out.cols(), out.stride()));
            library.call(
                    "cublasLtMatmul",
                    handle,
                    operation,
                    one,
                    weights.address(),
                    layouts.get(0),
                    x.address(),
                    layouts.get(1),
                    zero,
                    out.address(),
                    layouts.get(2),
                    out.address(),
                    layouts.get(2),
                    /* the algorithm is left to the library */ NULL,
                    workspace,
                    WORKSPACE_BYTES,
                    Driver.address(stream.handle()));
        } finally {
            layouts.forEach(layout -> library.call("cublasLtMatrixLayoutDestroy", layout));
        }
    }

    /** cuBLAS is column-major, so it sees every matrix transposed, and computes {@code outᵀ = weights · xᵀ}. */
    private MemorySegment layout(int type, long rows, long cols, long stride) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment created = arena.allocate(ADDRESS);
            library.call("cublasLtMatrixLayoutCreate", created, type, cols, rows, stride);
            return created.get(ADDRESS, 0);
        }
    }

    @Override
    public void close() {
        library.call("cublasLtMatmulDescDestroy", operation);
        library.call("cublasLtDestroy", handle);
    }
}
