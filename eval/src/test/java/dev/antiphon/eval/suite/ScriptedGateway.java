package dev.antiphon.eval.suite;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.antiphon.eval.client.Connection;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A gateway that gives the replies and transcripts that a test has queued, and that also stands for its scorer. */
final class ScriptedGateway implements Servers, AutoCloseable {
    /** In place of a reply: a refusal, and a stream that stops short. */
    static final String REFUSE = "refuse";

    static final String ASK_AGAIN = "ask again";
    static final String BREAK_OFF = "break off";

    final Queue<String> replies = new ConcurrentLinkedQueue<>();
    final Queue<String> transcripts = new ConcurrentLinkedQueue<>();
    final List<JsonNode> requests = new CopyOnWriteArrayList<>();
    /** Of each spoken reply, and how often a speech request gets them. */
    volatile int pcmBytes = 48_000;

    volatile int pieces = 1;
    volatile int retryAfterSeconds = 1;

    private final HttpServer http;
    private final AtomicInteger turns = new AtomicInteger();

    ScriptedGateway() throws IOException {
        http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        http.createContext("/v1/status", exchange -> send(exchange, 200, status()));
        http.createContext(
                "/v1/audio/transcriptions",
                exchange -> send(exchange, 200, json(Map.of("text", transcripts.remove()))));
        http.createContext("/v1/audio/speech", this::stream);
        http.createContext("/v1/chat/completions", this::stream);
        http.start();
    }

    @Override
    public Connection tested() {
        return new Connection(URI.create("http://127.0.0.1:" + http.getAddress().getPort()), "sk-secret");
    }

    @Override
    public Optional<Connection> scoring(Connection tested) {
        return Optional.of(tested);
    }

    @Override
    public Map<String, String> spellings() {
        return Map.of("harbour", "harbor");
    }

    @Override
    public void close() {
        http.stop(0);
    }

    private String status() {
        var model = System.getProperty("user.home") + "/models/tuned";
        var counters = Map.of("graph_replays", 10 + 3 * requests.size(), "kv_pages_free", 100 - requests.size());
        var stage = Map.of(
                "replicas",
                List.of(Map.of(
                        "address",
                        "a",
                        "ready",
                        true,
                        "model",
                        model,
                        "scorer",
                        Map.of("model", "ear"),
                        "counters",
                        counters)));
        return json(Map.of(
                "build",
                "1+abc",
                "stages",
                Map.of("thinker", stage, "talker", stage, "codec2wav", stage, "asr-scorer", stage)));
    }

    private void stream(HttpExchange exchange) throws IOException {
        JsonNode request =
                JsonMapper.shared().readTree(exchange.getRequestBody().readAllBytes());
        requests.add(request);
        if (!"always".equals(exchange.getRequestHeaders().getFirst("X-Antiphon-Score"))) {
            send(exchange, 400, json(Map.of("error", Map.of("message", "this turn might be sampled out"))));
            return;
        }
        String reply = replies.isEmpty() ? "" : replies.remove();
        if (reply.equals(ASK_AGAIN)) {
            exchange.getResponseHeaders().add("Retry-After", String.valueOf(retryAfterSeconds));
        }
        if (reply.equals(REFUSE) || reply.equals(ASK_AGAIN)) {
            send(exchange, 429, json(Map.of("error", Map.of("message", "full at " + tested().url()))));
            return;
        }
        String pcm = Base64.getEncoder().encodeToString(new byte[pcmBytes]);
        var delta = request.has("audio")
                ? Map.of("audio", Map.of("transcript", reply, "data", pcm))
                : Map.of("content", reply);
        List<String> events = request.has("input")
                ? Stream.concat(
                                Collections.nCopies(pieces, json(Map.of("type", "speech.audio.delta", "audio", pcm)))
                                        .stream(),
                                Stream.of(json(Map.of("type", "speech.audio.done"))))
                        .toList()
                : List.of(
                        json(Map.of("choices", List.of(Map.of("delta", delta, "finish_reason", "length")))),
                        json(Map.of(
                                "choices", List.of(), "usage", Map.of("prompt_tokens", 30, "completion_tokens", 5))),
                        "[DONE]");
        List<String> sent = reply.equals(BREAK_OFF) ? events.subList(0, 1) : events;
        send(exchange, 200, "data: " + String.join("\n\ndata: ", sent) + "\n\n");
    }

    private void send(HttpExchange exchange, int status, String body) throws IOException {
        try (exchange) {
            exchange.getRequestBody().readAllBytes();
            exchange.getResponseHeaders().add("X-Antiphon-Turn-Id", "turn_" + turns.incrementAndGet());
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(body.getBytes(UTF_8));
        }
    }

    private static String json(Object value) {
        return JsonMapper.shared().writeValueAsString(value);
    }
}
