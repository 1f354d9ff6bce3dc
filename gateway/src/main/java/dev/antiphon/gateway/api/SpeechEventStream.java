package dev.antiphon.gateway.api;

import java.io.IOException;
import java.io.OutputStream;

/** An encoder's sink: what is written to it is sent as audio events. Thread-safe. */
final class SpeechEventStream extends OutputStream {
    private final EventStream events;

    SpeechEventStream(EventStream events) {
        this.events = events;
    }

    @Override
    public void write(byte[] audio, int offset, int length) throws IOException {
        events.send(SpeechEvents.audio(audio, offset, length));
    }

    @Override
    public void write(int audio) throws IOException {
        write(new byte[] {(byte) audio});
    }
}
