package dev.antiphon.engine.cuda;

import dev.antiphon.engine.Epilogue;
import dev.antiphon.engine.Fusions.Norm;
import dev.antiphon.engine.HostMatrix;
import dev.antiphon.engine.Shapes;
import dev.antiphon.engine.Taps;
import dev.antiphon.engine.Tensor;
import dev.antiphon.engine.cuda.CudaStream.Grid;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Packs weights, and multiplies by them: a few rows in one kernel, and all else through cuBLASLt. */
final class Products {
    // As in few_rows.cu.
    private static final int FEW_ROWS = 16;
    private static final int TILE_OUTPUTS = 16;

    /** The size of each scratch buffer. Graphs hold their addresses, so they never grow: large work goes in bands. */
    private static final int SCRATCH_FLOATS = 16 << 20;

    static final long SCRATCH_BYTES = 2L * SCRATCH_FLOATS * Float.BYTES + CublasLt.WORKSPACE_BYTES;

    private final CudaStream stream;
    private final CublasLt cublasLt;
    private final long termScratch;
    private final long floatScratch;
    private final long workspace;

    Products(CudaStream stream, CublasLt cublasLt) {
        this.stream = stream;
        this.cublasLt = cublasLt;
        termScratch = stream.allocate((long) SCRATCH_FLOATS * Float.BYTES);
        floatScratch = stream.allocate((long) SCRATCH_FLOATS * Float.BYTES);
        workspace = stream.allocate(CublasLt.WORKSPACE_BYTES);
    }

    /** The GPU does the rounding. The result is complete on return, so any stream may read it. */
    CudaWeights pack(HostMatrix source, Transfers transfers) {
        int rows = Bf16Matrix.padded(source.rows());
        int cols = Bf16Matrix.padded(source.cols());
        Shapes.require(Math.max(rows, cols) <= SCRATCH_FLOATS / 2, "the weights are too large for the GPU's scratch");
        Bf16Matrix matrix = new Bf16Matrix(stream.allocate((long) rows * cols * Bf16Matrix.ELEMENT_BYTES), rows, cols);

        int bandRows = Math.max(1, Math.min(source.rows(), Transfers.BUFFER_ELEMENTS / 8 / cols));
        float[] values = new float[bandRows * source.cols()];
        for (int first = 0; first < source.rows(); first += bandRows) {
            Tensor band = scratch(Math.min(bandRows, source.rows() - first), source.cols());
            source.read(first, band.rows(), values, 0);
            transfers.write(MemorySegment.ofArray(values), band);
            stream.launch(Kernel.PACK, band.size(), band, matrix.rowRange(first, band.rows()));
        }
        stream.await();
        return new CudaWeights(source.rows(), source.cols(), matrix);
    }

    void convolve(Tensor x, Bf16Matrix weights, Taps taps, Epilogue epilogue, Tensor out) {
        if (takesOneKernel(x) && taps.equals(Taps.POINTWISE)) {
            multiplyFewRows(x, null, weights, epilogue, false, out);
            return;
        }
        // Each row becomes two rows of bf16 terms, and so two rows of float products.
        int bandRows = SCRATCH_FLOATS / Math.max(weights.cols(), 2 * weights.rows());
        for (int first = 0; first < out.rows(); first += bandRows) {
            int rows = Math.min(bandRows, out.rows() - first);
            Bf16Matrix terms = new Bf16Matrix(termScratch, 2 * Math.min(bandRows, bucket(rows)), weights.cols());
            Tensor products = scratch(terms.rows(), weights.rows());
            stream.launch(Kernel.UNFOLD, (long) rows * terms.cols(), x, taps, first, terms.rowRange(0, 2 * rows));
            cublasLt.multiply(terms, weights, products, workspace, stream);
            stream.launch(
                    Kernel.FINISH_PRODUCT,
                    (long) rows * out.cols(),
                    products.firstRows(2 * rows),
                    epilogue,
                    first,
                    out);
        }
    }

    /** Whether {@link #multiplyFewRows} can take it, as an input or a gain. It loads 16 bytes at a time. */
    static boolean takesOneKernel(Tensor x) {
        return x.rows() <= FEW_ROWS
                && x.cols() == Bf16Matrix.padded(x.cols())
                && (x.address() | x.strideBytes()) % 16 == 0;
    }

    /** {@code gated} weights hold a gate and then up, and {@code out} gets their SwiGLU. */
    void multiplyFewRows(
            Tensor x, @Nullable Norm norm, Bf16Matrix weights, Epilogue epilogue, boolean gated, Tensor out) {
        int blocks = x.rows() == 0 ? 0 : Math.ceilDiv(out.cols(), gated ? TILE_OUTPUTS / 2 : TILE_OUTPUTS);
        Kernel kernel =
                x.rows() <= 2 ? Kernel.PRODUCT_OF_2 : x.rows() <= 8 ? Kernel.PRODUCT_OF_8 : Kernel.PRODUCT_OF_16;
        stream.launch(
                kernel,
                Grid.of(blocks),
                x,
                norm == null ? Arguments.Absent.NORM : norm,
                weights,
                epilogue,
                gated ? 1 : 0,
                out);
    }

    /** At most a quarter more rows, whose results are ignored: cuBLASLt is slow to plan a size that it has not seen. */
    private static int bucket(int rows) {
        int step = Math.max(1, Integer.highestOneBit(rows) / 4);
        return Math.ceilDiv(rows, step) * step;
    }

    private Tensor scratch(int rows, int cols) {
        return new Tensor(Tensor.Type.FLOAT, floatScratch, rows, cols, cols);
    }
}
