package dev.antiphon.eval.suite;

import dev.antiphon.eval.client.Reply;
import java.util.List;
import java.util.function.BiConsumer;

/** Tells what the scorer hears in the server's speech. */
interface Ear extends AutoCloseable {
    /** Calls one of the two for each reply, with its turn's id and then its transcript, or why it has none. */
    void hear(List<Reply> replies, BiConsumer<String, String> heard, BiConsumer<String, String> failed)
            throws InterruptedException;

    @Override
    default void close() {}
}
