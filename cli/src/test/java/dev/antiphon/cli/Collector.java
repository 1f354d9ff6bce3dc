package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.trace.v1.ResourceSpans;
import io.opentelemetry.proto.trace.v1.Span;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;

/** An OTLP collector on loopback, which takes spans only with its key. */
final class Collector implements AutoCloseable {
    private static final String KEY = "collector-key";

    record Seen(String service, Span span) {
        String traceId() {
            return hex(span.getTraceId());
        }

        String id() {
            return hex(span.getSpanId());
        }

        String parentId() {
            return hex(span.getParentSpanId());
        }

        String attribute(String key) {
            return text(span.getAttributesList(), key);
        }

        /** Such as {@code talker: Speak}. */
        @Override
        public String toString() {
            return service.replace("antiphon-", "") + ": " + span.getName().replaceFirst(".*/", "");
        }
    }

    private final HttpServer server;
    private final Queue<Seen> spans = new ConcurrentLinkedQueue<>();

    Collector() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/v1/traces", this::take);
        server.start();
    }

    /** With these a server traces only the turns whose client asks for it. */
    Map<String, String> environment() {
        return Map.of(
                "ANTIPHON_TRACING_ENDPOINT",
                "http://127.0.0.1:" + server.getAddress().getPort(),
                "ANTIPHON_TRACING_HEADERS_X_API_KEY",
                KEY,
                "ANTIPHON_TRACING_SAMPLE_RATE",
                "0");
    }

    List<Seen> all() {
        return List.copyOf(spans);
    }

    /** Returns the trace's spans once they meet the condition. */
    List<Seen> await(String traceId, Predicate<List<Seen>> condition) throws InterruptedException {
        for (long start = System.nanoTime(); ; Thread.sleep(50)) {
            List<Seen> trace = spans.stream()
                    .filter(seen -> seen.traceId().equals(traceId))
                    .toList();
            if (condition.test(trace)) {
                return trace;
            }
            assertThat(Duration.ofNanos(System.nanoTime() - start))
                    .as("the wait for more than %s", trace)
                    .isLessThan(Duration.ofMinutes(3));
        }
    }

    private void take(HttpExchange exchange) throws IOException {
        try (exchange) {
            var request = ExportTraceServiceRequest.parseFrom(exchange.getRequestBody());
            if (!KEY.equals(exchange.getRequestHeaders().getFirst("X-Api-Key"))) {
                exchange.sendResponseHeaders(401, -1);
                return;
            }
            for (ResourceSpans batch : request.getResourceSpansList()) {
                String service = text(batch.getResource().getAttributesList(), "service.name");
                batch.getScopeSpansList()
                        .forEach(scope -> scope.getSpansList().forEach(span -> spans.add(new Seen(service, span))));
            }
            exchange.sendResponseHeaders(200, -1);
        }
    }

    private static String text(List<KeyValue> attributes, String key) {
        return attributes.stream()
                .filter(attribute -> attribute.getKey().equals(key))
                .map(attribute -> attribute.getValue().getStringValue())
                .findFirst()
                .orElse("");
    }

    private static String hex(ByteString id) {
        return HexFormat.of().formatHex(id.toByteArray());
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
