package dev.antiphon.engine.cpu;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;

/**
 * Zeroed native memory that is freed all at once. It comes from {@code calloc} because an arena writes its zeros, which
 * would make the whole of a KV cache resident before any of it is used.
 */
final class Allocations implements AutoCloseable {
    private static final long CACHE_LINE = 64;
    private static final MethodHandle CALLOC = libc("calloc", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG));
    private static final MethodHandle FREE = libc("free", FunctionDescriptor.ofVoid(JAVA_LONG));

    private final List<Long> blocks = new ArrayList<>();

    /** Returns an address at the start of a cache line. */
    long allocate(long bytes) {
        long block;
        try {
            block = (long) CALLOC.invokeExact(1L, bytes + CACHE_LINE);
        } catch (Throwable e) {
            throw new AssertionError("calloc cannot throw", e);
        }
        if (block == 0) {
            throw new IllegalStateException("out of memory: could not allocate " + (bytes >> 20) + " MiB more");
        }
        blocks.add(block);
        return (block + CACHE_LINE - 1) & -CACHE_LINE;
    }

    @Override
    public void close() {
        try {
            for (long block : blocks) {
                FREE.invokeExact(block);
            }
        } catch (Throwable e) {
            throw new AssertionError("free cannot throw", e);
        }
        blocks.clear();
    }

    private static MethodHandle libc(String name, FunctionDescriptor signature) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature);
    }
}
