package dev.antiphon.audio;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The formats that mono {@link Pcm16} speech can be sent in. All but WAV and PCM need FFmpeg. */
public enum AudioEncoding {
    /** Without the bit reservoir, a frame need not wait for the next ones. */
    MP3("audio/mpeg", "-c:a libmp3lame -b:a 96k -reservoir 0 -id3v2_version 0 -f mp3"),
    /** In Ogg, whose pages would otherwise hold a second each. */
    OPUS("audio/ogg", "-c:a libopus -b:a 48k -page_duration 60000 -f ogg"),
    /** In ADTS frames. */
    AAC("audio/aac", "-c:a aac -aac_coder fast -b:a 64k -f adts"),
    FLAC("audio/flac", "-c:a flac -frame_size 1152 -metadata_header_padding 0 -f flac"),
    WAV("audio/wav", ""),
    /** No header. */
    PCM("audio/pcm", "");

    private final String contentType;
    private final String ffmpegOptions;

    AudioEncoding(String contentType, String ffmpegOptions) {
        this.contentType = contentType;
        this.ffmpegOptions = ffmpegOptions;
    }

    /** As in OpenAI's {@code response_format}. */
    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    public static List<String> ids() {
        return Arrays.stream(values()).map(AudioEncoding::id).toList();
    }

    public static Optional<AudioEncoding> withId(String id) {
        return Arrays.stream(values()).filter(each -> each.id().equals(id)).findFirst();
    }

    public String contentType() {
        return contentType;
    }

    String ffmpegOptions() {
        return ffmpegOptions;
    }

    /**
     * For those who {@link #encode}, before they make the audio.
     *
     * @throws FfmpegException if FFmpeg is needed and is missing
     */
    public void requireAvailable() {
        if (!ffmpegOptions.isEmpty()) {
            Ffmpeg.requireInstalled();
        }
    }

    /**
     * Starts a stream. FFmpeg takes about 0.1 s to load, so call this before the audio is made; {@code sink} gets
     * nothing until the first {@link AudioEncoder#write} or {@link AudioEncoder#finish}.
     *
     * @param sink is flushed after each piece and never closed. It may be called from another thread, one call at a
     *     time, and not once the encoder is finished or closed
     * @throws FfmpegException if FFmpeg is needed and is missing or busy
     */
    public AudioEncoder open(int sampleRate, OutputStream sink) {
        return switch (this) {
            case WAV -> new PlainEncoder(Wav.streamedHeader(sampleRate), sink);
            case PCM -> new PlainEncoder(new byte[0], sink);
            default -> new FfmpegEncoder(ffmpegOptions, sampleRate, sink);
        };
    }

    /**
     * A whole file. Unlike a stream, it states its true length where the format has room for that.
     *
     * @throws FfmpegException if FFmpeg is needed and is missing, is busy or fails
     */
    public byte[] encode(byte[] pcm, int sampleRate) {
        return switch (this) {
            case WAV -> Wav.write(pcm, sampleRate);
            case PCM -> pcm;
            default -> throughAFile(pcm, sampleRate);
        };
    }

    /** FFmpeg goes back to write the length, which it cannot do in a pipe. */
    private byte[] throughAFile(byte[] pcm, int sampleRate) {
        try {
            Path file = Files.createTempFile("antiphon-", "." + id());
            try {
                FfmpegEncoder.writeFile(ffmpegOptions, new ByteArrayInputStream(pcm), sampleRate, file);
                return Files.readAllBytes(file);
            } finally {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
