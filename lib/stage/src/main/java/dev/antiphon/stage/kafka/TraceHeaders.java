package dev.antiphon.stage.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.antiphon.stage.trace.Tracing;
import dev.antiphon.stage.trace.TurnContext;
import java.util.Map;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/** Carries a trace across Kafka. */
public final class TraceHeaders {
    private TraceHeaders() {}

    /** For a record that this thread publishes. None unless its turn is traced. */
    static Headers current() {
        Headers headers = new RecordHeaders();
        TurnContext.current().span().headers().forEach((name, value) -> headers.add(name, value.getBytes(UTF_8)));
        return headers;
    }

    /** Ends the span of records that Kafka has taken, or has not. */
    public static void sent(TurnContext sending, @Nullable Throwable failure) {
        sending.span().set("messaging.system", "kafka");
        if (failure != null) {
            sending.span().fail("kafka_unavailable");
        }
        sending.span().end();
    }

    public static Map<String, String> read(Headers headers) {
        return Tracing.headers(name -> {
            Header header = headers.lastHeader(name);
            return header == null || header.value() == null ? null : new String(header.value(), UTF_8);
        });
    }
}
