package dev.antiphon.gateway.api;

import dev.antiphon.audio.AudioDecoder;
import dev.antiphon.audio.Pcm16;
import dev.antiphon.gateway.turn.Task.Recording;
import dev.antiphon.gateway.turn.Upload;
import java.io.IOException;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A form's file, decoded as the recogniser asks for it. One thread reads it, while the request's own may close it. */
final class UploadAudio implements Upload.Source, AutoCloseable {
    private final UploadForm form;
    private AudioDecoder decoder;
    private byte @Nullable [] first;
    private boolean closed;
    private volatile long bytes;
    private volatile @Nullable RuntimeException fault;

    /** Decodes the first piece, so that what is not audio is refused before a turn starts. */
    UploadAudio(UploadForm form) throws IOException {
        this.form = form;
        decoder = open(form);
        try {
            first = next();
        } catch (IOException | RuntimeException e) {
            decoder.close();
            throw e;
        }
    }

    @Override
    public synchronized byte[] next() throws IOException {
        if (closed) {
            throw new IOException("the request has ended");
        }
        byte[] piece = first;
        first = null;
        if (piece != null) {
            return piece;
        }
        try {
            piece = decoder.next();
        } catch (RuntimeException e) {
            RuntimeException told = Recordings.forClient(e, "file");
            fault = told;
            throw told;
        }
        bytes = bytes + piece.length;
        return piece;
    }

    @Override
    public synchronized void rewind() throws IOException {
        if (!closed) {
            decoder.close();
            decoder = open(form);
            first = null;
            bytes = 0;
            fault = null;
        }
    }

    private static AudioDecoder open(UploadForm form) throws IOException {
        OptionalInt rawRate = form.rawRate();
        try {
            return rawRate.isPresent()
                    ? AudioDecoder.openRaw(form.file(), rawRate.getAsInt(), Recording.SAMPLE_RATE, Limits.UPLOAD_LENGTH)
                    : AudioDecoder.open(form.file(), Recording.SAMPLE_RATE, Limits.UPLOAD_LENGTH);
        } catch (RuntimeException e) {
            throw Recordings.forClient(e, "file");
        }
    }

    /** Of what has been decoded. */
    int millis() {
        return Math.toIntExact(Math.ceilDiv(bytes / Pcm16.SAMPLE_BYTES * 1000, Recording.SAMPLE_RATE));
    }

    /** A turn knows only that its audio broke off. If it did, this says why. */
    ApiException explain(ApiException turnFailure) {
        return fault instanceof ApiException cause ? cause : turnFailure;
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        decoder.close();
    }
}
