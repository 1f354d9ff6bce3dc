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

/** Packs weights, and multiplies by them: in one kernel, or through cuBLASLt where the work is large or not aligned. */
final class Products {
    // As in few_rows.cu.
    private static final int FEW_ROWS = 8;
    private static final int TILE_OUTPUTS = 16;

    // On an H200, cuBLASLt wins where all of these are exceeded, although its input must first be laid out anew.
    private static final int LARGE_ROWS = 16;
    private static final int LARGE_OUTPUTS = 256;
    private static final long LARGE_MULTIPLICATIONS = 400_000_000;

    /** The size of each scratch buffer. Graphs hold their addresses, so they never grow: large work goes in bands. */
    private static final int SCRATCH_FLOATS = 16 << 20;

    static final long SCRATCH_BYTES = 2L * SCRATCH_FLOATS * Float.BYTES + CublasLt.WORKSPACE_BYTES;

    private final CudaStream stream;
    private final CublasLt cublasLt;
    private final long termScratch;
    private final long floatScratch;
    private final long workspace;
    private final int blocksAtOnce;

    Products(CudaStream stream, CublasLt cublasLt, int multiprocessors) {
        blocksAtOnce = 2 * multiprocessors;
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
        if (takesOneKernel(x, weights, out.rows())) {
            multiply(x, taps, null, weights, epilogue, false, out);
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

    /** Whether an input or a gain can be loaded 16 bytes at a time. */
    static boolean isAligned(Tensor x) {
        return x.cols() == Bf16Matrix.padded(x.cols()) && (x.address() | x.strideBytes()) % 16 == 0;
    }

    /** Whether to leave it to {@link #multiply}. {@code rows} are those of the result. */
    static boolean takesOneKernel(Tensor x, Bf16Matrix weights, int rows) {
        boolean large = rows > LARGE_ROWS
                && weights.rows() > LARGE_OUTPUTS
                && (long) rows * weights.rows() * weights.cols() > LARGE_MULTIPLICATIONS;
        return isAligned(x) && !large && rows <= Patches.MOST_ROWS;
    }

    /** {@code gated} weights hold a gate and then up, and {@code out} gets their SwiGLU. */
    void multiply(
            Tensor x,
            Taps taps,
            @Nullable Norm norm,
            Bf16Matrix weights,
            Epilogue epilogue,
            boolean gated,
            Tensor out) {
        Object anyNorm = norm == null ? Arguments.Absent.NORM : norm;
        int gate = gated ? 1 : 0;
        int outputs = gated ? 2 * out.cols() : out.cols();
        if (out.rows() > 0 && out.rows() <= FEW_ROWS && x.rows() == out.rows() && taps.equals(Taps.POINTWISE)) {
            Kernel kernel = x.rows() <= 2 ? Kernel.PRODUCT_OF_2 : Kernel.PRODUCT_OF_8;
            stream.launch(
                    kernel, Grid.of(Math.ceilDiv(outputs, TILE_OUTPUTS)), x, anyNorm, weights, epilogue, gate, out);
        } else {
            Patches patches = Patches.of(out.rows(), outputs, blocksAtOnce);
            stream.launch(
                    patches.kernel(), patches.grid(), x, taps, anyNorm, weights, epilogue, gate, patches.splits(), out);
        }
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
