package dev.antiphon.gateway.api;

import dev.antiphon.audio.AudioDecoder;
import dev.antiphon.audio.AudioFormatException;
import dev.antiphon.audio.AudioTooLongException;
import dev.antiphon.audio.FfmpegException;
import dev.antiphon.gateway.turn.Task.Recording;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.OptionalInt;
import org.springframework.http.HttpStatus;

/** Turns uploads into what the recogniser takes. */
final class Recordings implements AutoCloseable {
    /** As in OpenAI's protocols. */
    static final int DEFAULT_RAW_RATE = 24_000;

    /** What a chat may call its audio. Only {@code pcm16} is taken at its word; the others go by their content. */
    static final List<String> FORMATS =
            List.of("wav", "mp3", "flac", "ogg", "opus", "aac", "m4a", "mp4", "webm", "pcm16");

    /** The samples, and the floats that a recogniser in the same process holds until it is done. */
    private static final int PCM_COPIES = 3;

    /**
     * @param param to name in an error
     * @param rawRate present when the client said that the bytes are 16-bit little-endian mono with no header
     */
    @SuppressWarnings("ArrayRecordComponent") // Too large to copy, and never compared.
    record Upload(String param, byte[] bytes, OptionalInt rawRate) {}

    private final Decoders decoders = new Decoders("recording");

    Recording read(Upload upload, String language, RequestMemory memory) {
        if (upload.bytes().length > Limits.RECORDING_BYTES) {
            throw tooLarge(upload.param());
        }
        try {
            return new Recording(decoders.run(() -> decode(upload, memory)), language);
        } catch (RuntimeException e) {
            throw forClient(e, upload.param());
        }
    }

    /** An {@link AudioDecoder}'s failure as the client should hear of it. Any other is returned as it is. */
    static RuntimeException forClient(RuntimeException failure, String param) {
        String message = String.valueOf(failure.getMessage());
        return switch (failure) {
            case AudioFormatException _ -> new ApiException(HttpStatus.BAD_REQUEST, "invalid_audio", param, message);
            case AudioTooLongException _ -> ApiException.tooLarge(param, message);
            case FfmpegException ffmpeg -> ApiErrors.of(ffmpeg, param);
            default -> failure;
        };
    }

    static ApiException tooLarge(String param) {
        return ApiException.tooLarge(param, "the audio is larger than " + (Limits.RECORDING_BYTES >> 20) + " MiB");
    }

    static ApiException tooLong(String param) {
        return ApiException.tooLarge(
                param, "a request may hold at most " + Limits.RECORDING_LENGTH.toMinutes() + " minutes of audio");
    }

    private static byte[] decode(Upload upload, RequestMemory memory) {
        try (AudioDecoder decoder = open(upload)) {
            ByteArrayOutputStream pcm = new ByteArrayOutputStream();
            for (byte[] piece = decoder.next(); piece.length > 0; piece = decoder.next()) {
                memory.keep((long) PCM_COPIES * piece.length);
                pcm.writeBytes(piece);
            }
            return pcm.toByteArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static AudioDecoder open(Upload upload) throws IOException {
        return upload.rawRate().isPresent()
                ? AudioDecoder.openRaw(
                        upload.bytes(), upload.rawRate().getAsInt(), Recording.SAMPLE_RATE, Limits.RECORDING_LENGTH)
                : AudioDecoder.open(upload.bytes(), Recording.SAMPLE_RATE, Limits.RECORDING_LENGTH);
    }

    @Override
    public void close() {
        decoders.close();
    }
}
