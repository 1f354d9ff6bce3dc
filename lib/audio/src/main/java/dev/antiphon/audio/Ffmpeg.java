package dev.antiphon.audio;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.antiphon.audio.FfmpegException.Reason;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** One FFmpeg process. Only so many run at once, every wait for one has a deadline, and closing ends it. */
public final class Ffmpeg implements AutoCloseable {
    static final int MAX_PROCESSES = Math.clamp(16L * Runtime.getRuntime().availableProcessors(), 32, 256);

    /** A decoder lasts as long as its transcription, so the other half is kept for speech. */
    static final int MAX_DECODERS = MAX_PROCESSES / 2;

    private static final Duration WAIT_FOR_A_PLACE = Duration.ofSeconds(2);
    private static final Duration WAIT_FOR_EXIT = Duration.ofSeconds(30);
    private static final int KEPT_ERROR_BYTES = 4096;
    private static final Semaphore PLACES = new Semaphore(MAX_PROCESSES, true);
    private static final Semaphore DECODER_PLACES = new Semaphore(MAX_DECODERS, true);
    private static final ScheduledThreadPoolExecutor DEADLINES = new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().name("ffmpeg-deadlines").daemon().factory());

    private static volatile boolean found;

    static {
        DEADLINES.setRemoveOnCancelPolicy(true);
    }

    /** A call that blocks on one of the process's pipes. */
    public interface Wait<T> {
        T call() throws IOException;
    }

    private final Process process;
    private final boolean decoder;
    private final Thread errorReader;
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile String errors = "";
    private volatile boolean overdue;

    /** @param arguments separated by spaces */
    static Ffmpeg start(String arguments, Redirect input, Redirect output) {
        return launch(arguments, input, output, false);
    }

    public static Ffmpeg startDecoder(String arguments, Redirect input) {
        takeAPlace(DECODER_PLACES);
        try {
            return launch(arguments, input, Redirect.PIPE, true);
        } catch (RuntimeException e) {
            DECODER_PLACES.release();
            throw e;
        }
    }

    /** Throws as {@link #start} does. It costs nothing once any process has started. */
    static void requireInstalled() {
        if (!found) {
            start("-version", Redirect.PIPE, Redirect.DISCARD).close();
        }
    }

    private static Ffmpeg launch(String arguments, Redirect input, Redirect output, boolean decoder) {
        List<String> command = new ArrayList<>(List.of("ffmpeg", "-nostdin", "-v", "error"));
        command.addAll(List.of(arguments.split(" ", -1)));
        takeAPlace(PLACES);
        try {
            Process process = new ProcessBuilder(command)
                    .redirectInput(input)
                    .redirectOutput(output)
                    .start();
            found = true;
            return new Ffmpeg(process, decoder);
        } catch (IOException e) {
            PLACES.release();
            throw String.valueOf(e.getMessage()).matches("(?s).*error(=|: )2\\b.*")
                    ? new FfmpegException(
                            Reason.NOT_INSTALLED, "FFmpeg is not installed, and only WAV and PCM work without it")
                    : new FfmpegException(Reason.FAILED, "FFmpeg could not be started: " + e.getMessage());
        }
    }

    private static void takeAPlace(Semaphore places) {
        try {
            if (places.tryAcquire(WAIT_FOR_A_PLACE.toMillis(), TimeUnit.MILLISECONDS)) {
                return;
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        throw new FfmpegException(Reason.BUSY, "too much audio or video is being converted; try again shortly");
    }

    private Ffmpeg(Process process, boolean decoder) {
        this.decoder = decoder;
        this.process = process;
        errorReader = Thread.ofPlatform().name("ffmpeg-errors").daemon().start(this::readErrors);
    }

    private void readErrors() {
        try (InputStream stream = process.getErrorStream()) {
            errors = new String(stream.readNBytes(KEPT_ERROR_BYTES), UTF_8);
            stream.transferTo(OutputStream.nullOutputStream());
        } catch (IOException _) {
            // The process was ended, so nobody wants them.
        }
    }

    OutputStream input() {
        return process.getOutputStream();
    }

    public InputStream output() {
        return process.getInputStream();
    }

    /** Kills the process if {@code wait} takes longer than {@code patience}, which ends the wait. */
    public <T> T within(Duration patience, Wait<T> wait) throws IOException {
        Future<?> deadline = DEADLINES.schedule(
                () -> {
                    overdue = true;
                    kill();
                },
                patience.toMillis(),
                TimeUnit.MILLISECONDS);
        try {
            return wait.call();
        } finally {
            deadline.cancel(false);
        }
    }

    /** Whether it was killed for running past a deadline. */
    public boolean isOverdue() {
        return overdue;
    }

    /** Waits for the process to exit. Throws {@link FfmpegException} if it ran past a deadline. */
    public boolean succeeded() {
        if (!exited() || overdue) {
            throw new FfmpegException(Reason.FAILED, "FFmpeg stopped answering");
        }
        return process.exitValue() == 0;
    }

    /** The start of what the process said, once it has exited. */
    public String errors() {
        return errors;
    }

    /** The first line of that, without the address of the part that said it. */
    public String firstError() {
        return errors.lines().findFirst().orElse("").replaceFirst("^(\\[[^]]*] ?|file:/dev/stdin: )+", "");
    }

    /** From any thread. Unlike {@link Process#destroyForcibly}, it does not wait for a blocked pipe's lock. */
    void kill() {
        process.toHandle().destroyForcibly();
    }

    private boolean exited() {
        try {
            return process.waitFor(WAIT_FOR_EXIT) && errorReader.join(WAIT_FOR_EXIT);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            kill();
            exited();
            // Closes the pipes.
            process.destroyForcibly();
            PLACES.release();
            if (decoder) {
                DECODER_PLACES.release();
            }
        }
    }
}
