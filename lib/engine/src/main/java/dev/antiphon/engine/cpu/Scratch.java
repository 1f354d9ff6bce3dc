package dev.antiphon.engine.cpu;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Each thread's working memory. What it holds lasts for one chunk of a parallel loop. */
final class Scratch {
    private static final ThreadLocal<MemorySegment> BUFFER = ThreadLocal.withInitial(() -> MemorySegment.NULL);

    private Scratch() {}

    /** The address of at least {@code bytes}. An earlier answer to this thread is no longer valid. */
    static long of(long bytes) {
        MemorySegment buffer = BUFFER.get();
        if (buffer.byteSize() < bytes) {
            buffer = Arena.ofAuto().allocate(bytes + bytes / 2, Memory.CACHE_LINE);
            BUFFER.set(buffer);
        }
        return buffer.address();
    }
}
