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

    /** Up to 32 MiB, glibc may take a block from its own heap instead of mapping it, and then it too writes the zeros. */
    private static final long SLAB = 64 << 20;

    private static final int MADV_HUGEPAGE = 14;
    private static final boolean LINUX = System.getProperty("os.name", "").equals("Linux");
    private static final MethodHandle CALLOC = libc("calloc", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG));
    private static final MethodHandle FREE = libc("free", FunctionDescriptor.ofVoid(JAVA_LONG));
    private static final MethodHandle MADVISE =
            libc("madvise", FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG, JAVA_INT));

    private final List<Long> blocks = new ArrayList<>();
    private final Slabs dense = new Slabs(true);
    private final Slabs sparse = new Slabs(false);
    private long handedOut;

    private final class Slabs {
        private final boolean hugePages;
        private long next;
        private long end;

        Slabs(boolean hugePages) {
            this.hugePages = hugePages;
        }

        long cut(long bytes) {
            if (next == 0 || next + bytes > end) {
                long size = Math.max(SLAB, bytes);
                next = allocate(size, HUGE_PAGE);
                end = next + size;
                if (hugePages) {
                    askForHugePages(next, size);
                }
            }
            handedOut += bytes;
            long address = next;
            next = align(next + bytes, CACHE_LINE);
            return address;
        }
    }

    /** For what will all be used. It is in huge pages, through which weights stream faster. */
    long dense(long bytes) {
        return dense.cut(bytes);
    }

    /** For what may be used only here and there. */
    long sparse(long bytes) {
        return sparse.cut(bytes);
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
        dense.next = 0;
        sparse.next = 0;
    }

    private static MethodHandle libc(String name, FunctionDescriptor signature) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature);
    }
}
