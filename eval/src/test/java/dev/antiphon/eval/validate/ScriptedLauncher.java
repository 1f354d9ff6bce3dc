package dev.antiphon.eval.validate;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.antiphon.eval.client.Connection;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.IntFunction;

/** Servers that answer every case rightly, but for what a test changes by the server's id. No GPU. */
final class ScriptedLauncher implements Launcher {
    static final String RIGHT = "Paris, 12, a red circle, a blue square. "
            + "The ferry leaves the north pier at seven and returns to the harbour by noon.";

    final List<String> events = new ArrayList<>();
    final Map<String, Exception> failedStarts = new HashMap<>();
    /** By the request's number, from 1. Null fails it. */
    final Map<String, IntFunction<String>> answers = new HashMap<>();

    final Map<String, Integer> inputTokens = new HashMap<>();
    final Map<String, String> precisions = new HashMap<>();
    int accepted = 3;
    String heard = "Paris.";

    @Override
    public Optional<String> lack(Backend backend, Case test) {
        return backend == Backend.CUDA ? Optional.of("no driver") : Optional.empty();
    }

    @Override
    public Launched launch(String id, Backend backend, Case.Profile profile) throws IOException, InterruptedException {
        switch (failedStarts.get(id)) {
            case InterruptedException e -> throw e;
            case RuntimeException e -> throw e;
            case null, default -> events.add("start " + id);
        }
        return new Server(id, precisions.getOrDefault(id, backend == Backend.CPU_FLOAT ? "float32" : "int8"));
    }

    private final class Server implements Launched {
        private final String id;
        private final String precision;
        private final HttpServer http =
                HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        private final Connection connection;
        private int requests;

        Server(String id, String precision) throws IOException {
            this.id = id;
            this.precision = precision;
            http.createContext("/v1/status", exchange -> send(exchange, 200, status()));
            http.createContext("/v1/audio", exchange -> send(exchange, 200, "{'text':'" + heard + "'}"));
            http.createContext("/", this::answer);
            http.start();
            connection = new Connection(
                    URI.create("http://127.0.0.1:" + http.getAddress().getPort()), null);
        }

        private String status() {
            String stage = "{'replicas':[{'ready':true,'model':'m','device':'cpu','weights':{'m-Q8_0.gguf':'0'},"
                    + "'settings':{'runtime':'onnx','precision':'" + precision + "'}}]}";
            return "{'stages':{'thinker':S,'talker':S,'codec2wav':S,'asr-scorer':S}}".replace("S", stage);
        }

        /** By the server's clock, the nth request takes 10n ms. */
        private void answer(HttpExchange exchange) throws IOException {
            String text = answers.getOrDefault(id, _ -> RIGHT).apply(++requests);
            if (text == null) {
                send(exchange, 500, "{'error':{'message':'the thinker broke'}}");
                return;
            }
            exchange.getResponseHeaders().add("Server-Timing", "total;dur=" + 10 * requests + ".000");
            send(exchange, 200, """
                    {'answers':[{'choice':'weather'}],
                     'choices':[{'message':{'content':'%1$s','audio':{'transcript':'%1$s','data':'AAAA'}}}],
                     'summary':{'finish_reason':'stop','tokens':{'prompt':%2$d,'reused':0,'generated':3},
                      'time_ms':{'media':0,'preprocess':1,'vision':0,'queue':0,'prefill':2,'decode':3},
                      'tokens_per_second':{'prefill':1,'decode':null},'kv':null,'memory':null,
                      'speculation':{'drafter':'ngram','window':3,'rounds':1,'drafted':3,'accepted':%3$d,
                                     'acceptance_by_position':[]}}}""".formatted(text, inputTokens.getOrDefault(id, 40), accepted));
        }

        private static void send(HttpExchange exchange, int status, String json) throws IOException {
            try (exchange) {
                exchange.getRequestBody().readAllBytes();
                exchange.getResponseHeaders().add("X-Antiphon-Turn-Id", "turn_1");
                // A new connection spares each request the wait for a delayed acknowledgement.
                exchange.getResponseHeaders().add("Connection", "close");
                exchange.sendResponseHeaders(status, 0);
                exchange.getResponseBody().write(json.replace('\'', '"').getBytes(UTF_8));
            }
        }

        @Override
        public Connection connection() {
            return connection;
        }

        @Override
        public Duration startup() {
            return Duration.ofMillis(1500);
        }

        @Override
        public OptionalLong peakResidentBytes() {
            return OptionalLong.of(7_000_000);
        }

        @Override
        public void close() {
            http.stop(0);
            events.add("stop " + id);
        }
    }
}
