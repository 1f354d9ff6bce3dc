package dev.antiphon.engine.cpu;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.DeviceMemory;
import dev.antiphon.engine.Precision;
import java.util.Map;

/** The host's cores. The first one made in a process warms the kernels, which takes a second or two. */
public final class CpuDevice implements Device {
    /** Every SIMD unit holds at least 128 bits. */
    private static final int FEWEST_LANES = 4;

    private final boolean vectorised;

    public CpuDevice() {
        if (ModuleLayer.boot().findModule("jdk.incubator.vector").isEmpty()) {
            throw new IllegalStateException("the CPU kernels need java's flag --add-modules=jdk.incubator.vector");
        }
        vectorised = WarmUp.once() && Memory.LANES >= FEWEST_LANES;
    }

    @Override
    public String description() {
        return "cpu (" + Memory.LANES + " lanes)";
    }

    @Override
    public String hardware() {
        return Processor.description();
    }

    @Override
    public Map<String, String> settings() {
        return Map.of("vector_lanes", String.valueOf(Memory.LANES));
    }

    @Override
    public String weightType(Precision precision) {
        return precision == Precision.INT8 ? "int8" : "float32";
    }

    @Override
    public boolean isAccelerator() {
        return false;
    }

    @Override
    public DeviceMemory memory() {
        return new CpuMemory();
    }

    @Override
    public Backend open() {
        return new CpuBackend(vectorised);
    }

    @Override
    public void close() {}
}
