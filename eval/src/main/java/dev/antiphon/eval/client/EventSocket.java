package dev.antiphon.eval.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.http.WebSocket;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A WebSocket of JSON events, each timed as it arrives. For one thread. */
final class EventSocket implements AutoCloseable {
    /** @param at by {@link Arrivals#now} */
    record Event(String type, JsonNode json, double at) {}

    /** It is parsed by whoever takes it: the thread that reads this socket reads many others. */
    private record Message(String text, double at) {}

    private static final long GOODBYE_SECONDS = 2;

    private final Connection server;
    private final CountDownLatch ended = new CountDownLatch(1);
    private final BlockingQueue<Message> messages = new LinkedBlockingQueue<>();
    private final WebSocket socket;
    private volatile @Nullable ClientException ending;

    EventSocket(Connection server, String path) {
        this.server = server;
        socket = server.socket(path, new Listener());
    }

    void send(Map<String, Object> event) {
        send(JsonMapper.shared().writeValueAsString(event));
    }

    void send(String json) {
        checkOpen();
        server.await(socket.sendText(json, true), Connection.QUICK);
    }

    /** Empty if there is none by that moment of {@link Arrivals#now}. An {@code error} event is thrown. */
    Optional<Event> next(double until) throws InterruptedException {
        Message message = messages.poll(Math.round((until - Arrivals.now()) * 1000), TimeUnit.MICROSECONDS);
        if (message == null) {
            checkOpen();
            return Optional.empty();
        }
        JsonNode json = Connection.parse(message.text.getBytes(UTF_8));
        Event event = new Event(json.path("type").asString(""), json, message.at);
        if (event.type.equals("error")) {
            throw new ClientException("the server sent an error: "
                    + event.json.at("/error/message").asString("no reason given"));
        }
        return Optional.of(event);
    }

    @Override
    public void close() {
        var _ = socket.sendClose(WebSocket.NORMAL_CLOSURE, "")
                .orTimeout(Connection.QUICK.toSeconds(), TimeUnit.SECONDS)
                .whenComplete((_, _) -> socket.abort());
    }

    /** Waits a little for the server's own goodbye, so that the next call does not find this one's place taken. */
    void hangUp() {
        var _ = socket.sendClose(WebSocket.NORMAL_CLOSURE, "");
        try {
            var _ = ended.await(GOODBYE_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            socket.abort();
        }
    }

    private void checkOpen() {
        ClientException closed = ending;
        if (closed != null) {
            throw closed;
        }
    }

    private final class Listener implements WebSocket.Listener {
        private final StringBuilder message = new StringBuilder();

        @Override
        public @Nullable CompletionStage<?> onText(WebSocket from, CharSequence piece, boolean last) {
            message.append(piece);
            if (last) {
                messages.add(new Message(message.toString(), Arrivals.now()));
                message.setLength(0);
            }
            from.request(1);
            return null;
        }

        @Override
        public @Nullable CompletionStage<?> onClose(WebSocket from, int code, String reason) {
            ending = new ClientException(("the server closed the socket with " + code + " " + reason).strip());
            ended.countDown();
            return null;
        }

        @Override
        public void onError(WebSocket from, Throwable failure) {
            ending = ClientException.because("the socket broke off", failure);
            ended.countDown();
        }
    }
}
