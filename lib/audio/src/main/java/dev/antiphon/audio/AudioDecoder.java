package dev.antiphon.audio;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/**
 * Reads a recording of any format as mono {@link Pcm16} at one rate, a piece at a time, in a few megabytes of memory
 * however long it is. The content says what the format is, never the name. Plain WAV is read here, and the rest by
 * FFmpeg. One thread at a time may use it.
 *
 * <p>Opening and reading both throw {@link AudioFormatException} for what is not audio, {@link AudioTooLongException}
 * as soon as that is known, and {@link FfmpegException} if FFmpeg is needed and is missing, is busy or fails.
 */
public final class AudioDecoder implements AutoCloseable {
    /** Where the pieces come from. */
    interface Source extends AutoCloseable {
        /** Empty only at the end. */
        byte[] next() throws IOException;

        @Override
        void close() throws IOException;
    }

    private final Source source;
    private final Duration longest;
    private long bytesAllowed;

    private AudioDecoder(Source source, int sampleRate, Duration longest) {
        this.source = source;
        this.longest = longest;
        bytesAllowed = longest.toSeconds() * sampleRate * Pcm16.SAMPLE_BYTES;
    }

    /** Of a regular file, which must stay until the decoder is closed. */
    public static AudioDecoder open(Path file, int sampleRate, Duration longest) throws IOException {
        Optional<PlainSamples> wav = PlainSamples.ofWav(file);
        Source source = wav.isPresent()
                ? wav.get().open(() -> Files.newInputStream(file), sampleRate, longest)
                : new FfmpegDecoder(file, sampleRate, longest);
        return new AudioDecoder(source, sampleRate, longest);
    }

    /** Of a file in memory. */
    public static AudioDecoder open(byte[] file, int sampleRate, Duration longest) throws IOException {
        Optional<PlainSamples> wav = PlainSamples.ofWav(file);
        Source source = wav.isPresent()
                ? wav.get().open(() -> new ByteArrayInputStream(file), sampleRate, longest)
                : FfmpegDecoder.of(file, sampleRate, longest);
        return new AudioDecoder(source, sampleRate, longest);
    }

    /** Of a file that is said to be mono {@link Pcm16} at {@code rawRate}. A header is believed instead. */
    public static AudioDecoder openRaw(Path file, int rawRate, int sampleRate, Duration longest) throws IOException {
        if (FileKinds.hasHeader(FileKinds.start(file))) {
            return open(file, sampleRate, longest);
        }
        PlainSamples raw = PlainSamples.ofRaw(Files.size(file), rawRate);
        return new AudioDecoder(raw.open(() -> Files.newInputStream(file), sampleRate, longest), sampleRate, longest);
    }

    /** The same, in memory. */
    public static AudioDecoder openRaw(byte[] file, int rawRate, int sampleRate, Duration longest) throws IOException {
        if (FileKinds.hasHeader(file)) {
            return open(file, sampleRate, longest);
        }
        PlainSamples raw = PlainSamples.ofRaw(file.length, rawRate);
        return new AudioDecoder(
                raw.open(() -> new ByteArrayInputStream(file), sampleRate, longest), sampleRate, longest);
    }

    /** The next whole samples, a few seconds at most. Empty only at the end. */
    public byte[] next() throws IOException {
        byte[] piece = source.next();
        bytesAllowed -= piece.length;
        if (bytesAllowed < 0) {
            throw new AudioTooLongException(longest);
        }
        return piece;
    }

    /** All that is left. */
    public byte[] rest() throws IOException {
        ByteArrayOutputStream pcm = new ByteArrayOutputStream();
        for (byte[] piece = next(); piece.length > 0; piece = next()) {
            pcm.writeBytes(piece);
        }
        return pcm.toByteArray();
    }

    /** May come before the end. No process is left. */
    @Override
    public void close() throws IOException {
        source.close();
    }
}
