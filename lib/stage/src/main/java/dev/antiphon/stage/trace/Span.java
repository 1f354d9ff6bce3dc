package dev.antiphon.stage.trace;

import java.util.Map;

/**
 * One stretch of a turn's trace. Any thread may call any method, and none waits. Never give it a conversation's text,
 * a key, or an error's message, which may quote either.
 */
public interface Span {
    /** Where nothing is traced. So are all its children. */
    Span NONE = new Span() {};

    enum Kind {
        SERVER,
        CLIENT,
        PRODUCER,
        CONSUMER,
        INTERNAL
    }

    /** Starts a child. */
    default Span start(String name, Kind kind) {
        return this;
    }

    /** Another service's span as a parent, or this one if the headers name none. */
    default Span following(Map<String, String> headers) {
        return this;
    }

    /** Those of {@link Tracing#HEADERS} that make this span a parent elsewhere. */
    default Map<String, String> headers() {
        return Map.of();
    }

    /** Empty unless the trace is exported. */
    default String traceId() {
        return "";
    }

    default void rename(String name) {}

    default void set(String key, String value) {}

    default void set(String key, long value) {}

    /** Marks a moment. */
    default void note(String event) {}

    default void fail(String errorType) {}

    /** Only the first call counts. */
    default void end() {}
}
