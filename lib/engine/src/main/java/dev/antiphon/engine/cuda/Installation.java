package dev.antiphon.engine.cuda;

import static dev.antiphon.engine.cuda.Driver.check;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;

import dev.antiphon.engine.DeviceException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import jcuda.driver.CUdevice;
import jcuda.driver.JCudaDriver;

/** The libraries and the GPU that the back end needs. Finding them makes no context, and so takes no GPU memory. */
record Installation(NativeLibrary driver, Nvrtc nvrtc, NativeLibrary cublasLt, Gpu gpu) {
    static final int OLDEST_ARCHITECTURE = 80;

    /** {@code architecture} is the compute capability times ten. */
    record Gpu(CUdevice handle, String name, int architecture, int multiprocessors) {}

    /** Throws a {@link DeviceException} that names what is missing. JCuda is touched only when all else is there. */
    static Installation find(LibraryPath path) {
        String platform = System.getProperty("os.name") + " on " + System.getProperty("os.arch");
        if (!platform.equals("Linux on amd64")) {
            throw new DeviceException("the CUDA back end needs Linux on x86-64, and this is " + platform);
        }
        NativeLibrary driver = path.load(List.of("libcuda.so.1"))
                .orElseThrow(() -> new DeviceException("no NVIDIA driver (libcuda.so.1) was found"));
        int cuda = version(driver) / 1000;
        if (cuda < LibraryPath.OLDEST_CUDA) {
            throw new DeviceException("the NVIDIA driver is for CUDA %d; update it to one for %d or later"
                    .formatted(cuda, LibraryPath.OLDEST_CUDA));
        }
        Optional<Nvrtc> nvrtc = Nvrtc.find(path, cuda);
        Optional<NativeLibrary> cublasLt = path.loadToolkit("cublasLt", cuda);
        if (nvrtc.isEmpty() || cublasLt.isEmpty()) {
            String missing = nvrtc.isPresent() ? "cuBLASLt" : cublasLt.isPresent() ? "NVRTC" : "NVRTC or cuBLASLt";
            throw new DeviceException("no %s for CUDA %d was found; install the CUDA toolkit, or name its folders in %s"
                    .formatted(missing, Math.min(cuda, LibraryPath.NEWEST_CUDA), LibraryPath.SETTING));
        }
        Driver.initialise();
        Gpu gpu = firstGpu();
        String has = gpu.name() + " has compute capability " + gpu.architecture() / 10 + "." + gpu.architecture() % 10;
        if (gpu.architecture() < OLDEST_ARCHITECTURE) {
            throw new DeviceException(has + ", and 8.0 is needed");
        }
        if (!nvrtc.get().supports(gpu.architecture())) {
            throw new DeviceException(
                    has + ", which needs a newer NVRTC than " + nvrtc.get().version());
        }
        return new Installation(driver, nvrtc.get(), cublasLt.get(), gpu);
    }

    /** It came with compute capability 9.0, and graphs can hold it since CUDA 12.3. */
    boolean startsKernelsEarly() {
        return gpu.architecture() >= 90 && version(driver) >= 12_030;
    }

    /** The newest CUDA that the driver runs, as 1,000 × major + 10 × minor. */
    private static int version(NativeLibrary driver) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment version = arena.allocate(JAVA_INT);
            driver.call("cuDriverGetVersion", version);
            return version.get(JAVA_INT, 0);
        }
    }

    private static Gpu firstGpu() {
        CUdevice device = new CUdevice();
        check(JCudaDriver.cuDeviceGet(device, 0), "finding a GPU");
        byte[] name = new byte[256];
        check(JCudaDriver.cuDeviceGetName(name, name.length, device), "asking the GPU's name");
        return new Gpu(
                device,
                new String(name, UTF_8).split("\0", 2)[0],
                10 * attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
                        + attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
                attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT));
    }

    private static int attribute(CUdevice device, int attribute) {
        int[] value = new int[1];
        check(JCudaDriver.cuDeviceGetAttribute(value, attribute, device), "asking about the GPU");
        return value[0];
    }
}
