package dev.antiphon.cli.drill;

import dev.antiphon.testing.Wait;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.json.JsonMapper;

/** One of the gateway's WebSockets, which carries one reply at a time. */
final class Line implements WebSocket.Listener, AutoCloseable {
    private final StringBuilder message = new StringBuilder();
    private final CompletableFuture<Integer> closed = new CompletableFuture<>();
    private final WebSocket socket;
    private volatile Heard current = new Heard();

    Line(HttpClient http, URI url) {
        socket = http.newWebSocketBuilder().buildAsync(url, this).join();
    }

    /** The reply that the next events belong to. */
    Heard expect() {
        Heard next = new Heard();
        next.onDrop(this::close);
        current = next;
        var _ = closed.thenAccept(code -> next.end("closed with " + code));
        return next;
    }

    /** What a closed socket loses shows in the reply. */
    void send(Map<String, Object> event) {
        socket.sendText(JsonMapper.shared().writeValueAsString(event), true)
                .exceptionally(_ -> null)
                .join();
    }

    int awaitCloseCode() throws Exception {
        return closed.get(Wait.PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }

    @Override
    public CompletionStage<?> onText(WebSocket from, CharSequence text, boolean last) {
        message.append(text);
        if (last) {
            current.accept(JsonMapper.shared().readTree(message.toString()));
            message.setLength(0);
        }
        from.request(1);
        return null;
    }

    @Override
    public CompletionStage<?> onClose(WebSocket from, int code, String reason) {
        closed.complete(code);
        return null;
    }

    @Override
    public void onError(WebSocket from, Throwable failure) {
        closed.complete(1006);
    }

    @Override
    public void close() {
        socket.abort();
    }
}
