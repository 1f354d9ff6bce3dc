package dev.antiphon.eval.validate;

import dev.antiphon.eval.client.Connection;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;

/** Starts the servers of a validation. */
public interface Launcher {
    /** A server that is ready. Closing it ends its process. */
    interface Launched extends AutoCloseable {
        Connection connection();

        Duration startup();

        /** So far. Empty where the system does not tell. */
        OptionalLong peakResidentBytes();

        @Override
        void close();
    }

    /** What this machine lacks for it. A damaged file is not that, and fails {@link #launch}. */
    Optional<String> lack(Backend backend, Case test) throws InterruptedException;

    /** Any exception's message is the reason for the report. The {@code id} names the server's log. */
    Launched launch(String id, Backend backend, Case.Profile profile) throws IOException, InterruptedException;
}
