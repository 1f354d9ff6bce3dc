package dev.antiphon.audio;

import java.io.IOException;
import java.io.OutputStream;

/** Samples as they are, after a header that goes out with the first of them. */
final class PlainEncoder implements AudioEncoder {
    private final byte[] header;
    private final OutputStream sink;
    private boolean started;

    PlainEncoder(byte[] header, OutputStream sink) {
        this.header = header;
        this.sink = sink;
    }

    @Override
    public void write(byte[] pcm) throws IOException {
        if (!started && header.length > 0) {
            sink.write(header);
        }
        started = true;
        if (pcm.length > 0) {
            sink.write(pcm);
        }
        sink.flush();
    }

    @Override
    public void finish() throws IOException {
        write(new byte[0]);
    }

    @Override
    public void close() {}
}
