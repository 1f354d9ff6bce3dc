package dev.antiphon.audio;

import java.io.IOException;

/**
 * One stream in an {@link AudioEncoding}. An {@link IOException} is the one that the sink threw; FFmpeg's own failure
 * is an {@link FfmpegException}. One thread at a time may use it.
 */
public interface AudioEncoder extends AutoCloseable {
    /** Takes mono {@link Pcm16}. Blocks while the sink is slow, so nothing piles up. */
    void write(byte[] pcm) throws IOException;

    /** Ends the stream, and returns when the sink has had its last byte. */
    void finish() throws IOException;

    /** Abandons the stream unless it was finished. No process is left, and the sink is not called again. */
    @Override
    void close();
}
