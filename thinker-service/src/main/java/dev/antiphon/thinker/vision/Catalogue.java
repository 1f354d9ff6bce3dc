package dev.antiphon.thinker.vision;

import dev.antiphon.picture.Picture;
import dev.antiphon.picture.Size;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Numbers pictures by their content. A token has too few bits for a hash, so each new picture takes the next number. One
 * that has been forgotten takes another, and only misses the caches. Thread-safe.
 */
final class Catalogue {
    /** More than any KV cache holds, in a few megabytes. */
    private static final int PICTURES = 1 << 15;

    private record Key(String sha256, boolean coarse, String cacheSalt) {}

    private record Entry(int token, Grid grid) {}

    private final Processor processor;
    private final Recent<Key, Entry> entries = new Recent<>(PICTURES);
    private final AtomicInteger count = new AtomicInteger();

    Catalogue(Processor processor) {
        this.processor = processor;
    }

    Look look(Frame frame) {
        var key = new Key(frame.sha256(), frame.coarse(), frame.cacheSalt());
        Entry entry = entries.get(key);
        if (entry == null) {
            Size size = Picture.measure(frame.file());
            Grid grid = frame.coarse() ? Grid.WHOLE : processor.grid(size.width(), size.height());
            entry = entries.keep(key, new Entry(count.incrementAndGet() | Integer.MIN_VALUE, grid));
        }
        return new Look(frame, entry.token(), entry.grid());
    }
}
