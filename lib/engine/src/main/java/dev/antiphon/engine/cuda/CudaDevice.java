package dev.antiphon.engine.cuda;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.DeviceException;
import dev.antiphon.engine.DeviceMemory;
import dev.antiphon.engine.Precision;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** An NVIDIA GPU. Its back ends share one context, and each has a stream of its own. */
public final class CudaDevice implements Device {
    private final Installation.Gpu gpu;
    private final Context context;
    private final CublasLt cublasLt;
    private final AtomicBoolean closed = new AtomicBoolean();

    private CudaDevice(Installation installation, KernelCache cache) {
        gpu = installation.gpu();
        Nvrtc nvrtc = installation.nvrtc();
        Map<String, String> sources = Kernel.sources();
        String recipe = nvrtc.version() + " " + gpu.architecture() + " " + sources;
        context = new Context(installation, cache.get(recipe, () -> nvrtc.compile(sources, gpu.architecture())));
        try {
            cublasLt = new CublasLt(installation.cublasLt());
        } catch (RuntimeException e) {
            context.close();
            throw e;
        }
    }

    /**
     * Opens the first GPU that {@code CUDA_VISIBLE_DEVICES} leaves.
     *
     * @throws DeviceException naming what is missing
     */
    public static CudaDevice first() {
        return new CudaDevice(Installation.find(LibraryPath.of(System.getenv())), KernelCache.of(System.getenv()));
    }

    /** What this machine lacks, if anything. */
    public static Optional<String> missing() {
        try {
            Installation.find(LibraryPath.of(System.getenv()));
            return Optional.empty();
        } catch (DeviceException e) {
            return Optional.ofNullable(e.getMessage());
        }
    }

    @Override
    public String description() {
        return "cuda (" + gpu.name() + ")";
    }

    @Override
    public String hardware() {
        return gpu.name();
    }

    @Override
    public Map<String, String> settings() {
        return Map.of();
    }

    @Override
    public String weightType(Precision precision) {
        return "bfloat16";
    }

    @Override
    public boolean isAccelerator() {
        return true;
    }

    @Override
    public DeviceMemory memory() {
        return new CudaMemory(context, gpu.multiprocessors());
    }

    @Override
    public Backend open() {
        if (closed.get()) {
            throw new IllegalStateException("the device is closed");
        }
        CudaStream stream = new CudaStream(context);
        try {
            return new CudaBackend(stream, cublasLt, gpu.multiprocessors());
        } catch (RuntimeException e) {
            stream.close();
            throw e;
        }
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            context.enter();
            cublasLt.close();
            context.close();
        }
    }
}
