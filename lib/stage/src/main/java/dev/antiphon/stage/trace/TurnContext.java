package dev.antiphon.stage.trace;

import java.util.concurrent.Callable;
import org.slf4j.MDC;

/**
 * On whose behalf a thread works. While it is {@link #enter entered}, log lines name the turn, and the gRPC calls and
 * Kafka records that the thread makes belong to the span.
 *
 * @param turnId empty outside a turn
 */
public record TurnContext(String turnId, Span span) {
    public static final TurnContext NONE = new TurnContext("", Span.NONE);

    private static final ThreadLocal<TurnContext> CURRENT = ThreadLocal.withInitial(() -> NONE);

    /** Closing it brings back the context that the thread had before. */
    public interface Scope extends AutoCloseable {
        @Override
        void close();
    }

    public static TurnContext current() {
        return CURRENT.get();
    }

    /** The same turn, with a child span that the caller ends. */
    public TurnContext start(String name, Span.Kind kind) {
        Span child = span.start(name, kind);
        child.set("antiphon.turn.id", turnId);
        return new TurnContext(turnId, child);
    }

    public Scope enter() {
        TurnContext before = current();
        install();
        return before::install;
    }

    public void run(Runnable work) {
        try (var _ = enter()) {
            work.run();
        }
    }

    /** For work that another thread will do. */
    public Runnable wrap(Runnable work) {
        return () -> run(work);
    }

    public <T> Callable<T> wrap(Callable<T> work) {
        return () -> {
            try (var _ = enter()) {
                return work.call();
            }
        };
    }

    private void install() {
        if (!equals(current())) {
            CURRENT.set(this);
            showInLogs("turn_id", turnId);
            showInLogs("trace_id", span.traceId());
        }
    }

    private static void showInLogs(String key, String value) {
        if (value.isEmpty()) {
            MDC.remove(key);
        } else {
            MDC.put(key, value);
        }
    }
}
