package dev.antiphon.gateway.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** A body of server-sent events, each sent at once. Thread-safe. */
final class EventStream {
    private final OutputStream body;

    EventStream(OutputStream body) {
        this.body = body;
    }

    void send(ObjectNode event) throws IOException {
        write(Json.bytes(event));
    }

    /** No other thread's event comes between them. */
    synchronized void send(List<ObjectNode> events) throws IOException {
        for (ObjectNode event : events) {
            send(event);
        }
    }

    /** OpenAI's mark for the end of a chat or a transcript. */
    void sendDone() throws IOException {
        write("[DONE]".getBytes(UTF_8));
    }

    private synchronized void write(byte[] data) throws IOException {
        body.write("data: ".getBytes(UTF_8));
        body.write(data);
        body.write("\n\n".getBytes(UTF_8));
        body.flush();
    }
}
