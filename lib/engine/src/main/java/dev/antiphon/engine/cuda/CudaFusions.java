package dev.antiphon.engine.cuda;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Epilogue;
import dev.antiphon.engine.Fusions;
import dev.antiphon.engine.KvCache;
import dev.antiphon.engine.KvRows;
import dev.antiphon.engine.Shapes;
import dev.antiphon.engine.Taps;
import dev.antiphon.engine.Tensor;
import org.jspecify.annotations.Nullable;

/** One kernel for each run. Large products stay apart, since cuBLASLt multiplies those. */
final class CudaFusions extends Fusions {
    private final CudaStream stream;
    private final Products products;

    CudaFusions(Backend backend, CudaStream stream, Products products) {
        super(backend);
        this.stream = stream;
        this.products = products;
    }

    @Override
    public void normedLinear(Tensor x, Norm norm, Projection projection, Tensor scratch, Tensor out) {
        if (!takesOneKernel(x, norm, projection)) {
            super.normedLinear(x, norm, projection, scratch, out);
            return;
        }
        Shapes.normedLinear(x, norm, projection, scratch, out);
        multiply(x, norm, projection, false, out);
    }

    @Override
    public void normedSwiGlu(
            Tensor x, Norm norm, Projection gateAndUp, Tensor scratch, Tensor wideScratch, Tensor out) {
        if (!takesOneKernel(x, norm, gateAndUp)) {
            super.normedSwiGlu(x, norm, gateAndUp, scratch, wideScratch, out);
            return;
        }
        Shapes.normedLinear(x, norm, gateAndUp, scratch, wideScratch);
        Shapes.gated(wideScratch, out);
        multiply(x, norm, gateAndUp, true, out);
    }

    @Override
    public void rotateAndStore(Tensor heads, @Nullable HeadNorms norms, Tensor angles, KvRows rows, KvCache cache) {
        Shapes.rotateAndStore(heads, norms, angles, rows, cache);
        stream.launch(
                Kernel.ROTATE_AND_STORE,
                heads.size() / cache.headSize() * Kernel.WARP,
                heads,
                norms == null ? Arguments.Absent.NORM : norms.query(),
                norms == null ? Arguments.Absent.NORM : norms.key(),
                angles,
                rows,
                cache);
    }

    private static boolean takesOneKernel(Tensor x, Norm norm, Projection projection) {
        Bf16Matrix weights = ((CudaWeights) projection.weights()).matrix();
        return Products.isAligned(norm.gain()) && Products.takesOneKernel(x, weights, x.rows());
    }

    private void multiply(Tensor x, Norm norm, Projection projection, boolean gated, Tensor out) {
        Bf16Matrix weights = ((CudaWeights) projection.weights()).matrix();
        products.multiply(x, Taps.POINTWISE, norm, weights, Epilogue.biased(projection.bias()), gated, out);
    }
}
