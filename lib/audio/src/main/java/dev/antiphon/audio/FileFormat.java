package dev.antiphon.audio;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** What mono {@link Pcm16} can be saved as: each {@link AudioEncoding}, and containers that are not streamed. */
public enum FileFormat {
    WAV("", "wav", "wave"),
    PCM("", "pcm", "raw"),
    MP3(AudioEncoding.MP3.ffmpegOptions(), "mp3"),
    OPUS(AudioEncoding.OPUS.ffmpegOptions(), "opus", "ogg", "oga"),
    AAC(AudioEncoding.AAC.ffmpegOptions(), "aac"),
    FLAC(AudioEncoding.FLAC.ffmpegOptions(), "flac"),
    M4A("-c:a aac -b:a 64k -f ipod", "m4a", "m4b", "mp4"),
    WEBM("-c:a libopus -b:a 48k -f webm", "webm"),
    AIFF("-f aiff", "aiff", "aif");

    private final String ffmpegOptions;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is.
    private final List<String> extensions;

    FileFormat(String ffmpegOptions, String... extensions) {
        this.ffmpegOptions = ffmpegOptions;
        this.extensions = List.of(extensions);
    }

    /** By its extension; WAV if that names no other. */
    public static FileFormat impliedBy(Path file) {
        String name = file.toString().toLowerCase(Locale.ROOT);
        return Arrays.stream(values())
                .filter(format -> format.extensions.stream().anyMatch(extension -> name.endsWith("." + extension)))
                .findFirst()
                .orElse(WAV);
    }

    /**
     * Converts a file of bare samples, of any length, to a regular file.
     *
     * @throws FfmpegException if FFmpeg is needed and is missing, is busy or fails
     */
    public void write(Path pcm, int sampleRate, Path file) throws IOException {
        try (InputStream samples = Files.newInputStream(pcm)) {
            if (!ffmpegOptions.isEmpty()) {
                FfmpegEncoder.writeFile(ffmpegOptions, samples, sampleRate, file);
                return;
            }
            try (OutputStream output = Files.newOutputStream(file)) {
                output.write(this == WAV ? Wav.header(sampleRate, Files.size(pcm)) : new byte[0]);
                samples.transferTo(output);
            }
        }
    }
}
