package dev.antiphon.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One speech socket, as its client sees it. It reads only when asked to. JSON may be written with single quotes. */
final class SpeechClient implements WebSocket.Listener, AutoCloseable {
    static final String AUDIO = "speech.audio.delta";
    static final String DONE = "speech.audio.done";

    private static final HttpClient HTTP = HttpClient.newHttpClient();

    final CompletableFuture<Integer> closeCode = new CompletableFuture<>();
    final WebSocket socket;

    private final BlockingQueue<String> unread = new LinkedBlockingQueue<>();
    private final StringBuilder partial = new StringBuilder();

    /** The headers are names and values by turns. */
    SpeechClient(Client gateway, String... headers) {
        WebSocket.Builder builder = HTTP.newWebSocketBuilder();
        for (int i = 0; i < headers.length; i += 2) {
            builder.header(headers[i], headers[i + 1]);
        }
        socket = builder.buildAsync(URI.create("ws://" + gateway.address() + "/v1/audio/speech/stream"), this)
                .join();
    }

    static String type(JsonNode event) {
        return event.path("type").stringValue();
    }

    static byte[] audio(List<JsonNode> events) {
        ByteArrayOutputStream audio = new ByteArrayOutputStream();
        events.stream()
                .filter(event -> type(event).equals(AUDIO))
                .forEach(delta -> audio.writeBytes(delta.path("audio").binaryValue()));
        return audio.toByteArray();
    }

    static List<JsonNode> words(List<JsonNode> events) {
        return events.stream()
                .flatMap(event -> event.path("words").valueStream())
                .toList();
    }

    void send(String json) {
        socket.sendText(json.replace('\'', '"'), true).join();
    }

    void say(String... tokens) {
        for (String token : tokens) {
            send("{'type':'speech.text','text':'" + token + "'}");
        }
    }

    void command(String name) {
        send("{'type':'speech." + name + "'}");
    }

    /** Reads up to the next event of this type, and returns all that it read. An error on the way fails the test. */
    List<JsonNode> until(String type) throws InterruptedException {
        List<JsonNode> events = new ArrayList<>();
        while (true) {
            socket.request(1);
            String text = unread.poll(60, TimeUnit.SECONDS);
            assertThat(text).as(type).isNotNull().hasSizeLessThan(64 << 10);
            events.add(JsonMapper.shared().readTree(text));
            if (type(events.getLast()).equals(type)) {
                return events;
            }
            assertThat(type(events.getLast())).as(text).isNotEqualTo("error");
        }
    }

    int awaitClose() throws Exception {
        socket.request(Integer.MAX_VALUE);
        return closeCode.get(60, TimeUnit.SECONDS);
    }

    @Override
    public void onOpen(WebSocket opened) {}

    @Override
    public CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
        partial.append(part);
        if (last) {
            unread.add(partial.toString());
            partial.setLength(0);
        } else {
            from.request(1);
        }
        return null;
    }

    @Override
    public CompletionStage<?> onClose(WebSocket from, int code, String reason) {
        closeCode.complete(code);
        return null;
    }

    @Override
    public void close() {
        socket.abort();
    }
}
