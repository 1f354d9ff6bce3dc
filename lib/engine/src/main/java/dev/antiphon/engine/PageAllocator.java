package dev.antiphon.engine;

import java.util.BitSet;

/** Keeps account of the pages of a {@link KvCache}. Not thread-safe. */
public final class PageAllocator {
    private final int total;
    private final BitSet taken = new BitSet();

    public PageAllocator(int total) {
        this.total = total;
    }

    public int total() {
        return total;
    }

    public int free() {
        return total - taken.cardinality();
    }

    /** Takes the lowest free page, so that memory which a light load never needs is never touched. */
    public int take() {
        int page = taken.nextClearBit(0);
        if (page >= total) {
            throw new IllegalStateException("no KV page is free");
        }
        taken.set(page);
        return page;
    }

    public void release(int page) {
        if (!taken.get(page)) {
            throw new IllegalStateException("KV page " + page + " is not taken");
        }
        taken.clear(page);
    }
}
