package dev.antiphon.engine.cuda;

import static dev.antiphon.engine.cuda.Driver.check;

import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;

/** A GPU's primary context, which the whole process shares, with the kernels loaded into it. Thread-safe. */
final class Context implements AutoCloseable {
    private final Installation installation;
    private final CUdevice device;
    private final CUcontext context = new CUcontext();
    private final CUmodule module = new CUmodule();
    private final Map<Kernel, CUfunction> functions = new EnumMap<>(Kernel.class);

    Context(Installation installation, byte[] code) {
        this.installation = installation;
        device = installation.gpu().handle();
        check(JCudaDriver.cuDevicePrimaryCtxRetain(context, device), "making a CUDA context");
        try {
            enter();
            check(JCudaDriver.cuModuleLoadData(module, code), "loading the kernels");
            for (Kernel kernel : Kernel.values()) {
                CUfunction function = new CUfunction();
                check(JCudaDriver.cuModuleGetFunction(function, module, kernel.symbol()), "loading " + kernel);
                functions.put(kernel, function);
            }
        } catch (RuntimeException e) {
            release();
            throw e;
        }
    }

    /** Makes this the calling thread's context. Any pool thread may be next, so it comes before every use. */
    void enter() {
        check(JCudaDriver.cuCtxSetCurrent(context), "entering the CUDA context");
    }

    /** Null if the GPU or its driver is too old. */
    @Nullable
    EarlyLauncher newEarlyLauncher() {
        return installation.startsKernelsEarly() ? new EarlyLauncher(installation.driver()) : null;
    }

    CUfunction function(Kernel kernel) {
        return Objects.requireNonNull(functions.get(kernel));
    }

    @Override
    public void close() {
        enter();
        check(JCudaDriver.cuModuleUnload(module), "unloading the kernels");
        release();
    }

    private void release() {
        check(JCudaDriver.cuDevicePrimaryCtxRelease(device), "releasing the CUDA context");
    }
}
