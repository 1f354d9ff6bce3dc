package dev.antiphon.engine.cpu;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Device;

/** The host's cores. The first one made in a process warms the kernels, which takes a second or two. */
public final class CpuDevice implements Device {
    public CpuDevice() {
        if (ModuleLayer.boot().findModule("jdk.incubator.vector").isEmpty()) {
            throw new IllegalStateException("the CPU kernels need java's flag --add-modules=jdk.incubator.vector");
        }
        WarmUp.once();
    }

    @Override
    public String description() {
        return "cpu (" + Memory.LANES + " lanes)";
    }

    @Override
    public boolean isAccelerator() {
        return false;
    }

    @Override
    public Backend open() {
        return new CpuBackend();
    }

    @Override
    public void close() {}
}
