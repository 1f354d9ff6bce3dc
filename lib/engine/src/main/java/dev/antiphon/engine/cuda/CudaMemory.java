package dev.antiphon.engine.cuda;

import static dev.antiphon.engine.cuda.Driver.check;

import dev.antiphon.engine.DeviceMemory;
import dev.antiphon.engine.KvType;
import dev.antiphon.engine.Precision;
import java.util.List;
import jcuda.driver.JCudaDriver;

/** The sizes of what {@link CudaBackend} allocates, before the driver rounds them up. */
record CudaMemory(Context context, int multiprocessors) implements DeviceMemory {
    @Override
    public long available() {
        long[] free = new long[1];
        context.enter();
        check(JCudaDriver.cuMemGetInfo(free, new long[1]), "asking for the GPU's free memory");
        return free[0];
    }

    @Override
    public List<KvType> kvTypes() {
        return List.of(KvType.BFLOAT16, KvType.FP8);
    }

    @Override
    public long backendBytes() {
        return Products.SCRATCH_BYTES + Attention.scratchBytes(multiprocessors);
    }

    @Override
    public long weightBytes(int outputs, int inputs, Precision precision) {
        return (long) Bf16Matrix.padded(outputs) * Bf16Matrix.padded(inputs) * Bf16Matrix.ELEMENT_BYTES;
    }

    @Override
    public long kvBytes(int pages, int heads, int headSize, KvType type) {
        return Attention.cacheBytes(pages, heads, headSize, type);
    }
}
