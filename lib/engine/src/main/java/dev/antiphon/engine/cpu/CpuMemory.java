package dev.antiphon.engine.cpu;

import static dev.antiphon.engine.cpu.Memory.PANEL;
import static dev.antiphon.engine.cpu.Memory.PANEL_BYTES;

import com.sun.management.OperatingSystemMXBean;
import dev.antiphon.engine.DeviceMemory;
import dev.antiphon.engine.KvCache;
import dev.antiphon.engine.KvType;
import dev.antiphon.engine.Precision;
import java.lang.management.ManagementFactory;
import java.util.List;

/** The sizes of what {@link CpuBackend} allocates. */
final class CpuMemory implements DeviceMemory {
    static final List<KvType> KV_TYPES = List.of(KvType.FLOAT32, KvType.FLOAT16);

    @Override
    public long available() {
        return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    }

    @Override
    public List<KvType> kvTypes() {
        return KV_TYPES;
    }

    @Override
    public long backendBytes() {
        return Int8Rows.STAGING_BYTES;
    }

    @Override
    public long weightBytes(int outputs, int inputs, Precision precision) {
        long panel = Int8Panels.suits(inputs, precision) ? Int8Panels.panelBytes(inputs) : PANEL_BYTES * inputs;
        return panel * Math.ceilDiv(outputs, PANEL);
    }

    @Override
    public long kvBytes(int pages, int heads, int headSize, KvType type) {
        return (long) type.bytes() * pages * KvCache.PAGE_TOKENS * heads * (headSize + Memory.roundUp(headSize, PANEL));
    }
}
