package dev.antiphon.gateway.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.util.unit.DataSize;

@Timeout(60)
class MediaUrlsTest {
    private static final int MAX_BYTES = 1000;

    private final AtomicInteger strayCalls = new AtomicInteger();
    private final HttpServer allowed = serve(this::answer);
    private final HttpServer other = serve(exchange -> {
        strayCalls.incrementAndGet();
        send(exchange, 1, 1);
    });
    private final MemoryBudget budget = new MemoryBudget(100 * MAX_BYTES);
    private Duration timeout = Duration.ofSeconds(30);

    MediaUrlsTest() throws IOException {}

    @AfterEach
    void stop() {
        allowed.stop(0);
        other.stop(0);
        assertThat(strayCalls).hasValue(0);
    }

    @ParameterizedTest
    @CsvSource({"/file", "/chunked", "/moved", "/a file"})
    void fetchesFromAnAllowedHost(String path) {
        assertThat(read(url(allowed) + path)).hasSize(MAX_BYTES);
    }

    @ParameterizedTest
    @CsvSource({
        "/away, redirects to a host that is not in",
        "/loop, redirects more than 5 times",
        "/gone, answered 404",
        "/large, larger than 1000 bytes",
        "/large-chunked, larger than 1000 bytes",
        "/broken, the connection failed"
    })
    void refusesWithTheCause(String path, String cause) {
        assertRefused(url(allowed) + path, cause);
    }

    @ParameterizedTest
    @CsvSource({"/silent", "/stalled"})
    void givesUpOnASlowServer(String path) {
        timeout = Duration.ofMillis(200);

        assertRefused(url(allowed) + path, "it took over 0.2 s");
    }

    @Test
    void neverCallsAnotherPortOfAnAllowedHost() {
        assertRefused(url(other) + "/file", "names a host that is not in");
        assertRefused(url(allowed) + "@127.0.0.1:" + other.getAddress().getPort(), "names a host that is not in");
    }

    @Test
    void theSizeLimitHoldsForDataToo() {
        assertRefused("data:;base64," + Base64.getEncoder().encodeToString(new byte[MAX_BYTES + 1]), "larger than");
    }

    @Test
    void aFetchedFileNeedsRoom() {
        budget.open().takeRegardless(99 * MAX_BYTES);

        assertRefused(url(allowed) + "/file", "other requests hold the memory");
    }

    /** Only the list is asked; nothing is called. */
    @ParameterizedTest
    @CsvSource({
        "pics.test, https://PICS.test/a, true",
        "pics.test, http://pics.test:80/a, true",
        "pics.test, http://pics.test:8080/a, false",
        "pics.test, http://a.pics.test/, false",
        "pics.test, http://pics.test.other.test/, false",
        "pics.test, ftp://pics.test/, false",
        "pics.test:8080, http://pics.test/, false",
        "*.pics.test, https://a.b.pics.test/, true",
        "*.pics.test, https://topics.test/, false",
        "[::1]:9000, http://[::1]:9000/a, true"
    })
    void matchesHostsExactly(String entry, URI url, boolean allows) {
        assertThat(new AllowedHosts(List.of(entry)).allows(url)).isEqualTo(allows);
    }

    @ParameterizedTest
    @CsvSource({"*", "https://pics.test", "pics.test/a"})
    void anEntryThatIsNoHostStopsTheStart(String entry) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new AllowedHosts(List.of(entry)))
                .withMessageContaining(entry);
    }

    private void answer(HttpExchange exchange) throws IOException {
        switch (exchange.getRequestURI().getPath()) {
            case "/file", "/a file" -> send(exchange, MAX_BYTES, MAX_BYTES);
            case "/chunked" -> send(exchange, 0, MAX_BYTES);
            case "/large" -> send(exchange, MAX_BYTES + 1, MAX_BYTES + 1);
            case "/large-chunked" -> send(exchange, 0, MAX_BYTES + 1);
            case "/broken" -> send(exchange, MAX_BYTES, 1);
            case "/moved" -> redirect(exchange, "file");
            case "/loop" -> redirect(exchange, "/loop");
            case "/away" -> redirect(exchange, url(other) + "/file");
            case "/silent" -> {}
            case "/stalled" -> {
                exchange.sendResponseHeaders(200, MAX_BYTES);
                exchange.getResponseBody().flush();
            }
            default -> exchange.sendResponseHeaders(404, -1);
        }
    }

    private byte[] read(String url) {
        List<String> hosts = List.of("127.0.0.1:" + allowed.getAddress().getPort());
        try (var urls = new MediaUrls(
                new MediaSettings(hosts, timeout, DataSize.ofBytes(MAX_BYTES), 1, 1, 16, 1, timeout, timeout))) {
            return urls.read(url, "url", new RequestMemory(budget.open()), file -> file);
        }
    }

    private void assertRefused(String url, String cause) {
        assertThatThrownBy(() -> read(url)).isInstanceOf(ApiException.class).hasMessageContaining(cause);
    }

    private static void send(HttpExchange exchange, int stated, int length) throws IOException {
        try (exchange) {
            exchange.sendResponseHeaders(200, stated);
            exchange.getResponseBody().write(new byte[length]);
        }
    }

    private static void redirect(HttpExchange exchange, String to) throws IOException {
        exchange.getResponseHeaders().add("Location", to);
        exchange.sendResponseHeaders(302, -1);
    }

    private static HttpServer serve(HttpHandler handler) throws IOException {
        var address = new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0);
        HttpServer server = HttpServer.create(address, 0, "/", handler);
        server.start();
        return server;
    }

    private static String url(HttpServer server) {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }
}
