package dev.antiphon.gateway.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Speech as server-sent events. What is written to it becomes audio events, so it is an encoder's sink. Thread-safe. */
final class SpeechEventStream extends OutputStream {
    private final OutputStream body;

    SpeechEventStream(OutputStream body) {
        this.body = body;
    }

    synchronized void send(List<ObjectNode> events) throws IOException {
        for (ObjectNode event : events) {
            body.write("data: ".getBytes(UTF_8));
            body.write(Json.bytes(event));
            body.write("\n\n".getBytes(UTF_8));
            body.flush();
        }
    }

    @Override
    public void write(byte[] audio, int offset, int length) throws IOException {
        send(SpeechEvents.audio(audio, offset, length));
    }

    @Override
    public void write(int audio) throws IOException {
        write(new byte[] {(byte) audio});
    }
}
