package dev.antiphon.eval.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.antiphon.stage.tls.Handshakes;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpResponse.BodySubscribers;
import java.net.http.HttpTimeoutException;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/** Requests to one gateway. Whatever is not a success is a {@link ClientException}. Thread-safe. */
public final class Connection {
    /** Of all speech that the gateway sends, in 16-bit mono. */
    public static final int SAMPLE_RATE = 24_000;

    static final Duration QUICK = Duration.ofSeconds(10);
    private static final Duration SLOW = Duration.ofMinutes(15);
    /** A large model on a CPU is slower than speech. */
    private static final Duration LONGEST_UPLOAD = Duration.ofDays(1);

    private final URI url;
    private final Map<String, String> headers;
    private final HttpClient http;
    private final @Nullable Duration patience;

    public Connection(URI url, @Nullable String key) {
        this(url, key, null);
    }

    /** Without {@code tls}, it trusts what the process does. */
    public Connection(URI url, @Nullable String key, @Nullable SSLContext tls) {
        this(url, key == null ? Map.of() : Map.of("Authorization", "Bearer " + key), newClient(tls), null);
        if (key != null && !key.matches("[ -~]+")) {
            throw new ClientException("the API key must be printable ASCII");
        }
    }

    private Connection(URI url, Map<String, String> headers, HttpClient http, @Nullable Duration patience) {
        this.url = url;
        this.headers = headers;
        this.http = http;
        this.patience = patience;
    }

    private static HttpClient newClient(@Nullable SSLContext tls) {
        HttpClient.Builder client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(QUICK);
        return (tls == null ? client : client.sslContext(tls)).build();
    }

    /** To the same server, with its own sockets and thread to read them. It gives a request up after {@code limit}. */
    public Connection another(Duration limit) {
        return new Connection(url, headers, newClient(http.sslContext()), limit);
    }

    /** A connection all of whose speech is scored, whatever the server's sampling rate. */
    public Connection scoringAll() {
        Map<String, String> more = new HashMap<>(headers);
        more.put("X-Antiphon-Score", "always");
        return new Connection(url, more, http, patience);
    }

    public URI url() {
        return url;
    }

    public boolean isHealthy() {
        return await(http.sendAsync(request("/health").build(), BodyHandlers.discarding()), QUICK)
                        .statusCode()
                == 200;
    }

    public JsonNode status() {
        return get("/v1/status");
    }

    public JsonNode get(String path) {
        return json(send(request(path), BodyHandlers.ofByteArray(), QUICK));
    }

    public HttpResponse<byte[]> post(String path, Map<String, Object> body) {
        BodyPublisher json = BodyPublishers.ofByteArray(JsonMapper.shared().writeValueAsBytes(body));
        return send(posting(path, "application/json", json), BodyHandlers.ofByteArray(), SLOW);
    }

    /** Posts a form with a file. */
    public HttpResponse<byte[]> upload(String path, Map<String, String> fields, BodyPublisher file, String type) {
        HttpResponse<byte[]> response = upload(path, fields, file, "audio", type);
        if (turnId(response).isEmpty()) {
            throw notAntiphon();
        }
        return response;
    }

    /** To any server, which may go by the file's name. */
    HttpResponse<byte[]> upload(
            String path, Map<String, String> fields, BodyPublisher file, String fileName, String type) {
        String boundary = UUID.randomUUID().toString();
        String part = "--" + boundary + "\r\nContent-Disposition: form-data; name=";
        StringBuilder head = new StringBuilder();
        fields.forEach((name, value) -> head.append(part + "\"" + name + "\"\r\n\r\n" + value + "\r\n"));
        head.append(part + "\"file\"; filename=\"" + fileName + "\"\r\nContent-Type: " + type + "\r\n\r\n");
        var form = BodyPublishers.concat(
                BodyPublishers.ofString(head.toString()),
                file,
                BodyPublishers.ofString("\r\n--" + boundary + "--\r\n"));
        return send(
                posting(path, "multipart/form-data; boundary=" + boundary, form),
                BodyHandlers.ofByteArray(),
                patience(LONGEST_UPLOAD));
    }

    /** Posts JSON. A good reply goes to the {@code reader} as it comes, on another thread. */
    HttpResponse<byte[]> stream(String path, BodyPublisher json, BodyHandler<byte[]> reader) {
        BodyHandler<byte[]> handler =
                head -> head.statusCode() == 200 ? reader.apply(head) : BodySubscribers.ofByteArray();
        return send(posting(path, "application/json", json), handler, patience(SLOW));
    }

    Duration patience(Duration usual) {
        return patience == null ? usual : patience;
    }

    WebSocket socket(String path, WebSocket.Listener listener) {
        WebSocket.Builder socket = http.newWebSocketBuilder();
        headers.forEach(socket::header);
        return await(socket.buildAsync(URI.create(url.toString().replaceFirst("^http", "ws") + path), listener), QUICK);
    }

    /** Empty if the response names none. */
    public static String turnId(HttpResponse<?> response) {
        return response.headers().firstValue("X-Antiphon-Turn-Id").orElse("");
    }

    public JsonNode json(HttpResponse<byte[]> response) {
        JsonNode body = parse(response.body());
        if (!body.isObject()) {
            throw notAntiphon();
        }
        return body;
    }

    public ClientException notAntiphon() {
        return new ClientException(url + " does not answer as an Antiphon server does");
    }

    <T> T await(CompletableFuture<T> exchange, Duration limit) {
        try {
            return exchange.get(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            String tls = Handshakes.explain(e).orElse(null);
            if (tls != null) {
                String hint = tls.contains(Handshakes.UNKNOWN_AUTHORITY) ? "; name the authority with --ca-cert" : "";
                throw new ClientException("cannot use " + url + ": " + tls + hint, e);
            }
            throw switch (e.getCause()) {
                case ConnectException _, HttpTimeoutException _ ->
                    new ClientException("cannot connect to " + url + "; is the server running?", e);
                case WebSocketHandshakeException refused ->
                    refusal(
                            refused.getResponse(),
                            String.valueOf(refused.getResponse().body()).getBytes(UTF_8));
                case null, default -> ClientException.because("the request to " + url + " broke off", e);
            };
        } catch (TimeoutException e) {
            throw new ClientException(url + " did not answer within " + limit.toSeconds() + " s", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ClientException("interrupted", e);
        } finally {
            exchange.cancel(true);
        }
    }

    /** A missing node, if it is not JSON. */
    static JsonNode parse(byte[] body) {
        try {
            return JsonMapper.shared().readTree(body);
        } catch (JacksonException e) {
            return MissingNode.getInstance();
        }
    }

    private HttpRequest.Builder request(String path) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + path));
        headers.forEach(request::header);
        return request;
    }

    private HttpRequest.Builder posting(String path, String type, BodyPublisher body) {
        return request(path).header("Content-Type", type).POST(body);
    }

    private HttpResponse<byte[]> send(HttpRequest.Builder request, BodyHandler<byte[]> handler, Duration limit) {
        HttpResponse<byte[]> response = await(http.sendAsync(request.build(), handler), limit);
        if (response.statusCode() != 200) {
            throw refusal(response, response.body());
        }
        return response;
    }

    private static ClientException refusal(HttpResponse<?> response, byte[] body) {
        int status = response.statusCode();
        boolean wantsTls = status == 400 && new String(body, UTF_8).contains("requires TLS");
        String message = parse(body).at("/error/message").asString(wantsTls ? "it needs https://" : "no reason given");
        String hint = status == 401 ? "; give the server's key with --api-key" : "";
        return new ClientException(
                        "the server answered " + status + ": " + message + hint,
                        status == 429 || status == 503 ? retryAfter(response) : null)
                .answered(status, response.headers().firstValue("Retry-After").isPresent());
    }

    /** A proxy may give a date, or nothing. */
    private static Duration retryAfter(HttpResponse<?> response) {
        String seconds = response.headers().firstValue("Retry-After").orElse("");
        return Duration.ofSeconds(seconds.matches("\\d{1,9}") ? Long.parseLong(seconds) : 1);
    }
}
