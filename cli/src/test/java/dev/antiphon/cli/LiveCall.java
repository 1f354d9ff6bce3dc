package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A bare client of {@code /v1/realtime}. In the JSON that it is given, {@code '} is a quote. */
final class LiveCall implements WebSocket.Listener, AutoCloseable {
    private final BlockingQueue<JsonNode> events = new LinkedBlockingQueue<>();
    private final StringBuilder message = new StringBuilder();
    private final WebSocket socket;

    LiveCall(HttpClient http, URI server, String session) {
        this(http.newWebSocketBuilder(), server, session);
    }

    LiveCall(WebSocket.Builder handshake, URI server, String session) {
        socket = handshake
                .buildAsync(URI.create("ws://" + server.getAuthority() + "/v1/realtime"), this)
                .join();
        send("{'type': 'session.update', 'session': {'type': 'realtime', " + session + "}}");
    }

    void send(String event) {
        socket.sendText(event.replace('\'', '"'), true).join();
    }

    void add(String item) {
        send("{'type': 'conversation.item.create', 'item': " + item + "}");
    }

    void type(String text) {
        add("{'type': 'message', 'role': 'user', 'content': [{'type': 'input_text', 'text': '" + text + "'}]}");
    }

    /** Asks for a response with these options, and returns it when it is done. */
    JsonNode respond(String options) throws InterruptedException {
        send("{'type': 'response.create', 'response': {" + options + "}}");
        return await("response.done").get("response");
    }

    JsonNode await(String type) throws InterruptedException {
        while (true) {
            JsonNode event = events.poll(3, TimeUnit.MINUTES);
            assertThat(event).as("a %s", type).isNotNull();
            if (event.get("type").asString().equals(type)) {
                return event;
            }
            assertThat(event.get("type").asString()).as("%s", event).isNotEqualTo("error");
        }
    }

    @Override
    public CompletionStage<?> onText(WebSocket from, CharSequence text, boolean last) {
        message.append(text);
        if (last) {
            events.add(JsonMapper.shared().readTree(message.toString()));
            message.setLength(0);
        }
        from.request(1);
        return null;
    }

    @Override
    public void close() {
        socket.abort();
    }
}
