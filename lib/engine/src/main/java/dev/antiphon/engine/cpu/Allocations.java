package dev.antiphon.engine.cpu;

import static dev.antiphon.engine.cpu.Memory.CACHE_LINE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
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
    private static final long HUGE_PAGE = 2 << 20;
    private static final long SLAB = 64 << 20;
    private static final int MADV_HUGEPAGE = 14;
    private static final boolean LINUX = System.getProperty("os.name", "").equals("Linux");
    private static final MethodHandle CALLOC = libc("calloc", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG));
    private static final MethodHandle FREE = libc("free", FunctionDescriptor.ofVoid(JAVA_LONG));
    private static final MethodHandle MADVISE =
            libc("madvise", FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG, JAVA_INT));

    private final List<Long> blocks = new ArrayList<>();
    private long slabNext;
    private long slabEnd;
    private long handedOut;

    /** For what will all be used. It is cut from slabs of huge pages, through which weights stream faster. */
    long dense(long bytes) {
        if (slabNext == 0 || slabNext + bytes > slabEnd) {
            long size = Math.max(SLAB, bytes);
            slabNext = allocate(size, HUGE_PAGE);
            slabEnd = slabNext + size;
            askForHugePages(slabNext, size);
        }
        handedOut += bytes;
        long address = slabNext;
        slabNext = align(slabNext + bytes, CACHE_LINE);
        return address;
    }

    /** For what may be used only here and there. */
    long sparse(long bytes) {
        handedOut += bytes;
        return allocate(bytes, CACHE_LINE);
    }

    /** All that was asked for. The rest of a slab is never touched, and so takes no memory. */
    long bytes() {
        return handedOut;
    }

    private long allocate(long bytes, long alignment) {
        long block;
        try {
            block = (long) CALLOC.invokeExact(1L, bytes + alignment);
        } catch (Throwable e) {
            throw new AssertionError("calloc cannot throw", e);
        }
        if (block == 0) {
            throw new IllegalStateException("out of memory: could not allocate " + (bytes >> 20) + " MiB more");
        }
        blocks.add(block);
        return align(block, alignment);
    }

    /** Only advice, so a refusal does not matter. */
    private static void askForHugePages(long address, long bytes) {
        try {
            if (LINUX) {
                MADVISE.invokeExact(address, bytes, MADV_HUGEPAGE);
            }
        } catch (Throwable e) {
            throw new AssertionError("madvise cannot throw", e);
        }
    }

    private static long align(long address, long alignment) {
        return (address + alignment - 1) & -alignment;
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
        slabNext = 0;
    }

    private static MethodHandle libc(String name, FunctionDescriptor signature) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature);
    }
}
