package dev.antiphon.gateway.api;

import dev.antiphon.audio.Audio;
import dev.antiphon.audio.AudioFormatException;
import dev.antiphon.audio.Pcm16;
import dev.antiphon.audio.Wav;
import dev.antiphon.gateway.turn.Task.Recording;
import java.util.Arrays;
import java.util.OptionalInt;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.springframework.http.HttpStatus;

/**
 * Turns uploads into what the recogniser takes. A few threads of its own do it: that bounds the memory, and a long file
 * would otherwise keep a carrier from the virtual threads that move every turn's audio.
 */
final class Recordings implements AutoCloseable {
    /** As in OpenAI's protocols. */
    static final int DEFAULT_RAW_RATE = 24_000;

    private static final byte[] RIFF = {'R', 'I', 'F', 'F'};
    private static final int THREADS = Math.clamp(Runtime.getRuntime().availableProcessors() / 2, 2, 8);

    /**
     * @param param to name in an error
     * @param rawRate present when the client said that the bytes are 16-bit little-endian mono with no header
     */
    @SuppressWarnings("ArrayRecordComponent") // Too large to copy, and never compared.
    record Upload(String param, byte[] bytes, OptionalInt rawRate) {}

    private final ExecutorService decoders = new ThreadPoolExecutor(
            THREADS,
            THREADS,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(256),
            Thread.ofPlatform().name("recording-", 0).daemon().factory());

    Recording read(Upload upload, String language, RequestMemory memory) {
        if (upload.bytes().length > Limits.RECORDING_BYTES) {
            throw tooLarge(upload.param());
        }
        // A sample of one byte becomes a float.
        long floatBytes = (long) Float.BYTES * upload.bytes().length;
        try {
            return new Recording(
                    CompletableFuture.supplyAsync(
                                    () -> memory.borrow(floatBytes, () -> decode(upload, memory)), decoders)
                            .join(),
                    language);
        } catch (RejectedExecutionException e) {
            throw new ApiException(
                    HttpStatus.TOO_MANY_REQUESTS,
                    "at_capacity",
                    null,
                    "too many recordings are waiting; try again shortly");
        } catch (CompletionException e) {
            throw switch (e.getCause()) {
                case AudioFormatException bad ->
                    new ApiException(
                            HttpStatus.BAD_REQUEST, "invalid_audio", upload.param(), String.valueOf(bad.getMessage()));
                case ApiException refused -> refused;
                case null, default -> e;
            };
        }
    }

    static ApiException tooLarge(String param) {
        return ApiException.tooLarge(param, "the audio is larger than " + (Limits.RECORDING_BYTES >> 20) + " MiB");
    }

    static ApiException tooLong(String param) {
        return ApiException.tooLarge(
                param, "a request may hold at most " + Limits.RECORDING_LENGTH.toMinutes() + " minutes of audio");
    }

    private static byte[] decode(Upload upload, RequestMemory memory) {
        byte[] bytes = upload.bytes();
        boolean raw = upload.rawRate().isPresent() && !Arrays.equals(Arrays.copyOf(bytes, RIFF.length), RIFF);
        if (raw && bytes.length % Pcm16.SAMPLE_BYTES != 0) {
            throw new AudioFormatException("the audio has an odd number of bytes, so it is not 16-bit PCM");
        }
        Audio audio = raw ? new Audio(Pcm16.toFloats(bytes), upload.rawRate().getAsInt()) : Wav.read(bytes);
        if (audio.seconds() > Limits.RECORDING_LENGTH.toSeconds()) {
            throw tooLong(upload.param());
        }
        // The floats too: a recogniser in the same process holds them until it is done.
        long samples = Math.round(audio.seconds() * Recording.SAMPLE_RATE);
        memory.keep(samples * (Float.BYTES + Pcm16.SAMPLE_BYTES));
        return Pcm16.toBytes(audio.resampled(Recording.SAMPLE_RATE).samples());
    }

    @Override
    public void close() {
        decoders.shutdown();
    }
}
