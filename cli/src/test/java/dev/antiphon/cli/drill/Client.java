package dev.antiphon.cli.drill;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpResponse.BodySubscribers;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Flow;
import tools.jackson.databind.json.JsonMapper;

/** Asks for replies without waiting for them, so that a drill can strike, or hang up, in the middle of one. */
final class Client implements AutoCloseable {
    private final URI url;
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    Client(URI url) {
        this.url = url;
    }

    String get(String path) throws IOException, InterruptedException {
        return http.send(HttpRequest.newBuilder(url.resolve(path)).build(), BodyHandlers.ofString())
                .body();
    }

    Heard say(String text, long seed) {
        return post(
                "/v1/audio/speech",
                Map.of("input", text, "seed", seed, "response_format", "pcm", "stream_format", "sse"));
    }

    /** A greedy reply in text. */
    Heard write(String question, int maxTokens) {
        return post("/v1/chat/completions", chat(question, maxTokens));
    }

    /** A greedy reply, spoken. The content is a string, or a list of parts. */
    Heard answer(Object content, int maxTokens, long seed) {
        Map<String, Object> body = chat(content, maxTokens);
        body.put("seed", seed);
        body.put("modalities", List.of("text", "audio"));
        body.put("audio", Map.of("voice", "default", "format", "pcm16"));
        return post("/v1/chat/completions", body);
    }

    static List<Object> recording(byte[] wav) {
        var audio = Map.of("data", Base64.getEncoder().encodeToString(wav), "format", "wav");
        return List.of(Map.of("type", "input_audio", "input_audio", audio));
    }

    /** The speech socket. */
    Line dictation(long seed) {
        Line line = dial("/v1/audio/speech/stream");
        line.send(Map.of("type", "speech.configure", "seed", seed));
        return line;
    }

    /** A whole text over the speech socket, which cuts it into the phrases that a thinker's reply would have. */
    Heard dictate(String text, long seed) throws Exception {
        try (Line line = dictation(seed)) {
            Heard heard = line.expect();
            finish(line, text);
            heard.whole();
            return heard;
        }
    }

    static void finish(Line dictation, String rest) {
        dictation.send(Map.of("type", "speech.text", "text", rest));
        dictation.send(Map.of("type", "speech.end"));
    }

    /** A live conversation in which the caller ends each turn. */
    Line conversation(int maxTokens, long seed) {
        Map<String, Object> input = new HashMap<>(Map.of("transcription", Map.of("language", "en")));
        input.put("turn_detection", null);
        Map<String, Object> session = Map.of(
                "type",
                "realtime",
                "max_output_tokens",
                maxTokens,
                "audio",
                Map.of("input", input),
                "antiphon",
                Map.of("seed", seed));
        Line line = dial("/v1/realtime");
        line.send(Map.of("type", "session.update", "session", session));
        return line;
    }

    /** Types a turn. */
    static Heard ask(Line conversation, String question) {
        var content = List.of(Map.of("type", "input_text", "text", question));
        conversation.send(Map.of(
                "type",
                "conversation.item.create",
                "item",
                Map.of("type", "message", "role", "user", "content", content)));
        return respond(conversation, Map.of());
    }

    /** Speaks a turn, in PCM at 24 kHz. */
    static Heard ask(Line conversation, byte[] speech) {
        conversation.send(Map.of(
                "type",
                "input_audio_buffer.append",
                "audio",
                Base64.getEncoder().encodeToString(speech)));
        conversation.send(Map.of("type", "input_audio_buffer.commit"));
        return respond(conversation, Map.of());
    }

    static Heard respond(Line conversation, Map<String, Object> options) {
        Heard heard = conversation.expect();
        conversation.send(Map.of("type", "response.create", "response", options));
        return heard;
    }

    private static Map<String, Object> chat(Object content, int maxTokens) {
        return new HashMap<>(Map.of(
                "messages",
                List.of(Map.of("role", "user", "content", content)),
                "temperature",
                0,
                "max_completion_tokens",
                maxTokens,
                "stream",
                true));
    }

    private Line dial(String path) {
        return new Line(http, URI.create("ws://" + url.getAuthority() + path));
    }

    private Heard post(String path, Map<String, Object> body) {
        Heard heard = new Heard();
        HttpRequest request = HttpRequest.newBuilder(url.resolve(path))
                .header("Content-Type", "application/json")
                .POST(BodyPublishers.ofByteArray(JsonMapper.shared().writeValueAsBytes(body)))
                .build();
        BodyHandler<String> handler = head -> {
            heard.name(head.headers().firstValue("X-Antiphon-Turn-Id").orElse(""));
            String retry = head.headers()
                    .firstValue("Retry-After")
                    .map(_ -> " Retry-After ")
                    .orElse(" ");
            return head.statusCode() == 200
                    ? BodySubscribers.fromLineSubscriber(new Events(heard), _ -> "it ended too soon", UTF_8, null)
                    : BodySubscribers.mapping(BodySubscribers.ofString(UTF_8), why -> head.statusCode() + retry + why);
        };
        var exchange = http.sendAsync(request, handler);
        var _ = exchange.whenComplete(
                (response, failure) -> heard.end(failure == null ? response.body() : failure.toString()));
        heard.onDrop(() -> exchange.cancel(true));
        return heard;
    }

    /** With all its connections. */
    @Override
    public void close() {
        http.shutdownNow();
    }

    private record Events(Heard heard) implements Flow.Subscriber<String> {
        @Override
        public void onSubscribe(Flow.Subscription subscription) {
            subscription.request(Long.MAX_VALUE);
        }

        @Override
        public void onNext(String line) {
            if (line.equals("data: [DONE]")) {
                heard.end("");
            } else if (line.startsWith("data:")) {
                heard.accept(JsonMapper.shared().readTree(line.substring("data:".length())));
            }
        }

        @Override
        public void onError(Throwable failure) {
            // The exchange has it.
        }

        @Override
        public void onComplete() {
            // Only the last event says whether the reply is whole.
        }
    }
}
