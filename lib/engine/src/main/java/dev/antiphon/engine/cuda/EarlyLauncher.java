package dev.antiphon.engine.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.antiphon.engine.cuda.CudaStream.Grid;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Programmatic dependent launch, which JCuda lacks: a kernel starts while the one before still runs, and fetches its
 * weights meanwhile. Each stream has its own.
 */
final class EarlyLauncher {
    // CUlaunchConfig and CUlaunchAttribute, from cuda.h. The first starts with the grid's sizes and the block's.
    private static final int CONFIG_BYTES = 56;
    private static final int STREAM = 32;
    private static final int ATTRIBUTES = 40;
    private static final int ATTRIBUTE_COUNT = 48;
    private static final int ATTRIBUTE_BYTES = 72;
    private static final int ATTRIBUTE_VALUE = 8;
    private static final int PROGRAMMATIC_STREAM_SERIALIZATION = 6;

    private final NativeLibrary driver;
    private final MemorySegment config = Arena.ofAuto().allocate(CONFIG_BYTES + ATTRIBUTE_BYTES, Long.BYTES);

    EarlyLauncher(NativeLibrary driver) {
        this.driver = driver;
        MemorySegment attribute = config.asSlice(CONFIG_BYTES);
        attribute.set(JAVA_INT, 0, PROGRAMMATIC_STREAM_SERIALIZATION);
        attribute.set(JAVA_INT, ATTRIBUTE_VALUE, 1);
        config.set(JAVA_LONG, ATTRIBUTES, attribute.address());
        config.set(JAVA_INT, ATTRIBUTE_COUNT, 1);
    }

    /** The function, the stream and the arguments are addresses. Returns the driver's result. */
    int launch(long function, Grid grid, int threads, long stream, long arguments) {
        int[] sizes = {grid.x(), grid.y(), grid.z(), threads, 1, 1};
        MemorySegment.copy(sizes, 0, config, JAVA_INT, 0, sizes.length);
        config.set(JAVA_LONG, STREAM, stream);
        return driver.status("cuLaunchKernelEx", config, function, arguments, MemorySegment.NULL);
    }
}
