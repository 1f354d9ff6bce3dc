package dev.antiphon.thinker.remote;

import dev.antiphon.thinker.remote.UpstreamException.Fault;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps asking the server how it is, off any turn's path, and logs each change. Thread-safe. */
final class Watch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Watch.class);
    private static final Duration WHILE_UP = Duration.ofSeconds(10);
    private static final Duration WHILE_DOWN = Duration.ofSeconds(2);

    /** However many requests fail, checks are this far apart. */
    private static final Duration LEAST_PAUSE = Duration.ofMillis(200);

    /** The model is the last that was found, even if there is a problem now. */
    private record State(@Nullable Served served, @Nullable UpstreamException problem) {}

    private final RemoteServer server;
    private final Discovery discovery;
    private final Semaphore doubts = new Semaphore(0);
    private final Thread watcher;
    private volatile State state = new State(null, null);

    /** Returns after the first check, whatever it found. */
    Watch(Upstream upstream) throws InterruptedException {
        server = upstream.server;
        discovery = new Discovery(upstream);
        check();
        watcher = Thread.ofVirtual().name("thinker-watch").start(this::watch);
    }

    /** A request goes to a server that was down at the last check, as it may be back. */
    Served served() throws InterruptedException {
        Served known = state.served();
        return known == null ? discovery.check(null) : known;
    }

    String model() {
        Served known = state.served();
        return known == null ? server.model() : known.model();
    }

    Optional<String> problem() {
        return Optional.ofNullable(state.problem()).map(UpstreamException::getMessage);
    }

    /** Brings the next check forward. */
    void doubt() {
        doubts.release();
    }

    @Override
    public void close() {
        watcher.interrupt();
    }

    private void watch() {
        try {
            while (true) {
                Thread.sleep(LEAST_PAUSE);
                Duration pause = state.problem() == null ? WHILE_UP : WHILE_DOWN;
                if (doubts.tryAcquire(pause.toNanos(), TimeUnit.NANOSECONDS)) {
                    doubts.drainPermits();
                }
                check();
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    private void check() throws InterruptedException {
        State before = state;
        try {
            Served served = discovery.check(before.served());
            state = new State(served, null);
            if (!state.equals(before)) {
                LOG.info("The thinker is {}, on {}", served, server);
            }
        } catch (UpstreamException e) {
            if (e.fault() == Fault.BUSY && before.served() != null) {
                return;
            }
            if (!problem().equals(Optional.of(e.getMessage()))
                    && !Thread.currentThread().isInterrupted()) {
                LOG.warn("The thinker cannot reply: {}", e.getMessage());
            }
            state = new State(before.served(), e);
        }
    }
}
