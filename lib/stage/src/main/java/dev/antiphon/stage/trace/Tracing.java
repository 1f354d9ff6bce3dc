package dev.antiphon.stage.trace;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Where a service's spans go. */
public interface Tracing extends AutoCloseable {
    /** Of W3C's Trace Context, in HTTP, gRPC and Kafka alike. */
    List<String> HEADERS = List.of("traceparent", "tracestate");

    Tracing OFF = _ -> Span.NONE;

    /** The parent that the headers name. If they name none, each of its children begins a trace. */
    Span parent(Map<String, String> headers);

    /** Gives the spans that still wait a moment to leave. */
    @Override
    default void close() {}

    /** Picks {@link #HEADERS} out of a request's or a record's. */
    static Map<String, String> headers(Function<String, @Nullable String> all) {
        Map<String, String> headers = new HashMap<>();
        for (String name : HEADERS) {
            String value = all.apply(name);
            if (value != null) {
                headers.put(name, value);
            }
        }
        return headers;
    }
}
