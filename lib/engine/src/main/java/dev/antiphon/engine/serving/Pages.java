package dev.antiphon.engine.serving;

import dev.antiphon.engine.PageAllocator;

/** Where a {@link Scheduler} gets KV pages. This one keeps nothing of a sequence that gives its pages back. */
public class Pages<S extends Scheduled> {
    /** The first {@code tokens} of a cached page, which a sequence copies before it computes anything. */
    public record PartPage(int page, int tokens) {
        public static final PartPage NONE = new PartPage(0, 0);
    }

    protected final PageAllocator allocator;

    public Pages(int total) {
        allocator = new PageAllocator(total);
    }

    public final int free() {
        return allocator.free();
    }

    /** Pages that are only kept in case they are wanted again. */
    public int cached() {
        return 0;
    }

    public final int available() {
        return free() + cached();
    }

    /** A page for a sequence to write. */
    public int take() {
        return allocator.take();
    }

    /** Gives a sequence without pages all that is cached of it, short of its last position. */
    public PartPage attach(S sequence) {
        return PartPage.NONE;
    }

    /** Takes back all of a sequence's pages. */
    public void release(S sequence) {
        sequence.pages.forEach(allocator::release);
        sequence.pages.clear();
        sequence.computed = 0;
    }
}
