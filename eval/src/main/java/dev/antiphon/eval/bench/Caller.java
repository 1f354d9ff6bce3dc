package dev.antiphon.eval.bench;

import dev.antiphon.eval.client.Timed;
import org.jspecify.annotations.Nullable;

/** One simulated user, who makes one request at a time. */
@FunctionalInterface
interface Caller extends AutoCloseable {
    /**
     * Throws a {@link dev.antiphon.eval.client.ClientException} for a refusal or a fault.
     *
     * @param number of the request within its point, which chooses what is sent
     * @param dueAt what its times count from; null for its sending
     */
    Timed ask(int number, @Nullable Double dueAt) throws InterruptedException;

    @Override
    default void close() {}
}
