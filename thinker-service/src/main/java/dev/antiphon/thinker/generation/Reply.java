package dev.antiphon.thinker.generation;

import org.jspecify.annotations.Nullable;

/** A reply being written. One thread reads it, and closing it ends the work. */
public interface Reply extends AutoCloseable {
    /** Waits for the next piece. Returns null once the reply has ended. */
    @Nullable
    Output next() throws InterruptedException;

    /** Once {@link #next} has returned null. */
    Generation.Summary summary();

    /** Once {@link #next} has returned null. A model behind a server has none. */
    default @Nullable Report report() {
        return null;
    }

    @Override
    void close();
}
