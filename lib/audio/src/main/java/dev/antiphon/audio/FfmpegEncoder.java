package dev.antiphon.audio;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Feeds FFmpeg on the caller's thread, and hands its output to the sink on another, as soon as there is any. */
final class FfmpegEncoder implements AudioEncoder {
    /** Longer than a server waits for a client that does not read, since that also holds FFmpeg up. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final int PIECE_BYTES = 16 << 10;

    private final Ffmpeg ffmpeg;
    private final OutputStream sink;
    private final int sampleRate;
    /** Ends when the sink has been called for the last time, with whatever it threw. */
    private final CompletableFuture<Boolean> delivered = new CompletableFuture<>();

    private volatile boolean abandoned;
    private boolean delivering;
    private boolean gotAudio;

    FfmpegEncoder(String options, int sampleRate, OutputStream sink) {
        this.sink = sink;
        this.sampleRate = sampleRate;
        ffmpeg =
                Ffmpeg.start(arguments(options, sampleRate) + " -flush_packets 1 pipe:1", Redirect.PIPE, Redirect.PIPE);
    }

    static void writeFile(String options, InputStream pcm, int sampleRate, Path file) throws IOException {
        // Here, a failure names its cause.
        Files.write(file, new byte[0]);
        // Opened by name, the standard output can be sought in.
        String arguments = arguments(options, sampleRate) + " -y file:/dev/stdout";
        try (Ffmpeg ffmpeg = Ffmpeg.start(arguments, Redirect.PIPE, Redirect.to(file.toFile()))) {
            byte[] first = pcm.readNBytes(PIECE_BYTES);
            boolean fed = feed(ffmpeg, first.length == 0 ? silence(sampleRate) : first, false);
            for (boolean last = false; fed && !last; ) {
                byte[] piece = pcm.readNBytes(PIECE_BYTES);
                last = piece.length == 0;
                fed = feed(ffmpeg, piece, last);
            }
            if (!fed || !ffmpeg.succeeded()) {
                throw failure(ffmpeg);
            }
        }
    }

    /** Stands in for no audio at all, since players refuse a codec's stream that has no frame. */
    private static byte[] silence(int sampleRate) {
        return new byte[sampleRate / 10 * Pcm16.SAMPLE_BYTES];
    }

    /** FFmpeg would read seconds of the input to study it, unless told not to. */
    private static String arguments(String options, int sampleRate) {
        return "-probesize 32 -analyzeduration 0 -f s16le -ar " + sampleRate + " -ac 1 -i pipe:0"
                + " -threads 1 -filter_threads 1 -fflags +bitexact " + options;
    }

    @Override
    public void write(byte[] pcm) throws IOException {
        startDelivering();
        gotAudio |= pcm.length > 0;
        if (!feed(ffmpeg, pcm, false)) {
            awaitDelivery();
            throw failure(ffmpeg);
        }
    }

    @Override
    public void finish() throws IOException {
        startDelivering();
        boolean fed = feed(ffmpeg, gotAudio ? new byte[0] : silence(sampleRate), true);
        awaitDelivery();
        if (!fed || !ffmpeg.succeeded()) {
            throw failure(ffmpeg);
        }
    }

    /** False if the process has gone. */
    private static boolean feed(Ffmpeg ffmpeg, byte[] pcm, boolean last) {
        try {
            return ffmpeg.within(PATIENCE, () -> {
                ffmpeg.input().write(pcm);
                ffmpeg.input().flush();
                if (last) {
                    ffmpeg.input().close();
                }
                return true;
            });
        } catch (IOException _) {
            return false;
        }
    }

    private static FfmpegException failure(Ffmpeg ffmpeg) {
        ffmpeg.succeeded();
        return new FfmpegException(FfmpegException.Reason.FAILED, "FFmpeg could not encode: " + ffmpeg.firstError());
    }

    /** On a platform thread: a virtual one would hold its carrier while it reads the pipe. */
    private void startDelivering() {
        if (!delivering) {
            delivering = true;
            Thread.ofPlatform().name("ffmpeg-output").daemon().start(this::deliver);
        }
    }

    private void deliver() {
        try {
            byte[] piece = new byte[PIECE_BYTES];
            for (int count = ffmpeg.output().read(piece);
                    count >= 0 && !abandoned;
                    count = ffmpeg.output().read(piece)) {
                sink.write(piece, 0, count);
                sink.flush();
            }
            delivered.complete(true);
        } catch (Throwable e) {
            ffmpeg.kill();
            delivered.completeExceptionally(e);
        }
    }

    private void awaitDelivery() throws IOException {
        try {
            ffmpeg.within(PATIENCE, delivered::join);
        } catch (CompletionException e) {
            switch (e.getCause()) {
                case IOException fromSink -> throw fromSink;
                case RuntimeException fromSink -> throw fromSink;
                case null, default -> throw e;
            }
        }
    }

    @Override
    public void close() {
        abandoned = true;
        ffmpeg.close();
        if (delivering) {
            delivered.exceptionally(_ -> false).join();
        }
    }
}
