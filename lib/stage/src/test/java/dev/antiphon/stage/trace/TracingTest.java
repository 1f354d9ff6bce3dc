package dev.antiphon.stage.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import com.sun.net.httpserver.HttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

@Timeout(120)
class TracingTest {
    private static final String URL = "http://collector:4318";

    @ParameterizedTest
    @CsvSource({
        "http://collector:4318, http://collector:4318/v1/traces",
        "'https://collector/\r\n', https://collector/v1/traces",
        "https://collector/otlp/v1/traces, https://collector/otlp/v1/traces"
    })
    void aUrlWithoutAPathGetsTheUsualOne(String given, String posted) {
        assertThat(TraceSettings.of(given, Map.of(), 1).endpoint()).hasToString(posted);
    }

    @ParameterizedTest
    @ValueSource(strings = {"secret:4318", "grpc://secret:4317", "http://a secret", "http://me:secret@collector"})
    void aBadUrlIsNamedButNotQuoted(String url) {
        assertThatThrownBy(() -> TraceSettings.of(url, Map.of(), 1))
                .hasMessageContaining("antiphon.tracing.endpoint")
                .hasMessageNotContaining("secret");
    }

    @Test
    void headersAndTheRateAreChecked() {
        assertThat(TraceSettings.of(URL, Map.of("X.Team", "secret\n"), 1).headers())
                .isEqualTo(Map.of("x-team", "secret"));
        assertThatThrownBy(() -> TraceSettings.of(URL, Map.of("key", "a\nsecret"), 1))
                .hasMessage("antiphon.tracing.headers.key must be one line of ASCII");
        assertThatThrownBy(() -> TraceSettings.of(URL, Map.of("Host", "a"), 1)).hasMessageContaining("'host'");
        assertThatThrownBy(() -> TraceSettings.of(URL, Map.of(), 10))
                .hasMessageContaining("sample-rate must be from 0 to 1");
    }

    @Test
    void aCollectorThatRefusesCostsOneLineUntilItIsBack() throws Exception {
        BlockingQueue<String> lines = new LinkedBlockingQueue<>();
        var log = new AppenderBase<ILoggingEvent>() {
            @Override
            protected void append(ILoggingEvent event) {
                lines.add(event.getFormattedMessage());
            }
        };
        log.start();
        Logger logger = (Logger) LoggerFactory.getLogger(Tracing.class);
        logger.addAppender(log);
        AtomicInteger posts = new AtomicInteger();
        HttpServer collector = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        collector.createContext("/", exchange -> {
            try (exchange) {
                exchange.getRequestBody().readAllBytes();
                exchange.sendResponseHeaders(posts.incrementAndGet() <= 2 ? 401 : 200, -1);
            }
        });
        collector.start();
        String url = "http://127.0.0.1:" + collector.getAddress().getPort() + "/v1/traces";
        try (Tracing tracing = new OtlpTracing("talker", "1", TraceSettings.of(url + "?key=secret", Map.of(), 1))) {
            while (lines.size() < 2) {
                // A header that cannot be read begins a new trace.
                tracing.parent(Map.of("traceparent", "00-nonsense"))
                        .start("turn", Span.Kind.SERVER)
                        .end();
                Thread.sleep(100);
            }
            assertThat(lines)
                    .containsExactly(
                            "The talker is dropping its spans, as " + url + " answers 401",
                            "The talker's spans reach " + url + " again");
        } finally {
            logger.detachAppender(log);
            collector.stop(0);
        }
    }
}
