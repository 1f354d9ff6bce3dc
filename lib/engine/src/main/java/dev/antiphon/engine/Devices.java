package dev.antiphon.engine;

import dev.antiphon.engine.cpu.CpuDevice;
import dev.antiphon.engine.cuda.CudaDevice;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Chooses the processor that models run on. */
public final class Devices {
    private static final Logger LOG = LoggerFactory.getLogger(Devices.class);

    private Devices() {}

    /**
     * Opens {@code cpu}, {@code cuda}, or for {@code auto} the GPU if it can be used and otherwise the CPU.
     *
     * @throws DeviceException if {@code cuda} was asked for and cannot be used
     */
    public static Device open(String name) {
        return switch (name) {
            case "auto" -> best();
            case "cpu" -> new CpuDevice();
            case "cuda" -> cuda();
            default -> throw new IllegalArgumentException("unknown device '" + name + "'; choose auto, cpu or cuda");
        };
    }

    /** What this machine lacks for {@code cuda}, in one line, or empty if nothing. Takes no GPU memory. */
    public static Optional<String> whyNoCuda() {
        return CudaDevice.missing();
    }

    private static Device cuda() {
        try {
            return CudaDevice.first();
        } catch (DeviceException e) {
            throw new DeviceException("cannot use CUDA: " + e.getMessage(), e);
        }
    }

    private static Device best() {
        try {
            return CudaDevice.first();
        } catch (DeviceException e) {
            LOG.info("Running on the CPU: {}", e.getMessage());
            return new CpuDevice();
        }
    }
}
