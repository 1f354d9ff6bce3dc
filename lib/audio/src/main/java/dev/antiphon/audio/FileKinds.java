package dev.antiphon.audio;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Says what a file seems to be, by its first bytes. */
public final class FileKinds {
    static final String MP4 = "MP4 or M4A";
    static final String MATROSKA = "WebM or Matroska";

    private static final int SNIFFED_BYTES = 64;

    private record Signature(Pattern start, String name, String type) {
        Signature(String start, String name, String type) {
            this(Pattern.compile(start, Pattern.DOTALL), name, type);
        }
    }

    /** Two bytes, with which raw samples may begin too. */
    private static final List<Signature> BARE_FRAMES = List.of(
            new Signature("\\xff[\\xf0\\xf1\\xf8\\xf9]", "AAC", "audio/aac"),
            new Signature("\\xff[\\xe2\\xe3\\xf2\\xf3\\xfa\\xfb]", "MP3", "audio/mpeg"));

    private static final List<Signature> HEADERS = List.of(
            new Signature("(RIFF|RIFX|RF64|BW64)....WAVE", "WAV", "audio/wav"),
            new Signature("ID3[\\x02-\\x04]\\x00", "MP3", "audio/mpeg"),
            new Signature("OggS", "Ogg", "audio/ogg"),
            new Signature("fLaC", "FLAC", "audio/flac"),
            new Signature("....ftyp", MP4, "video/mp4"),
            new Signature("\\x1a\\x45\\xdf\\xa3", MATROSKA, "video/webm"),
            new Signature("FORM....AIF", "AIFF", "audio/aiff"),
            new Signature("RIFF....AVI ", "AVI", "video/x-msvideo"),
            new Signature("caff\\x00", "CAF", "audio/x-caf"),
            new Signature("#!AMR", "AMR", "audio/amr"));

    private static final List<Signature> NOT_AUDIO = List.of(
            new Signature("\\x89PNG", "an image", "image/png"),
            new Signature("\\xff\\xd8\\xff", "an image", "image/jpeg"),
            new Signature("GIF8", "an image", "image/gif"),
            new Signature("RIFF....WEBP", "an image", "image/webp"),
            new Signature("%PDF", "a PDF document", "application/pdf"),
            new Signature("PK\\x03\\x04", "an archive", "application/zip"),
            new Signature("\\x1f\\x8b", "an archive", "application/gzip"),
            new Signature("[\\p{Print}\\s]+\\z", "text", "text/plain"));

    private FileKinds() {}

    /** Such as {@code audio/wav}, or empty if no known file begins so. A container that may hold video is video. */
    public static Optional<String> mediaType(Path file) throws IOException {
        byte[] start = start(file);
        return match(HEADERS, start)
                .or(() -> match(BARE_FRAMES, start))
                .or(() -> match(NOT_AUDIO, start))
                .map(Signature::type);
    }

    static byte[] start(Path file) throws IOException {
        try (InputStream input = Files.newInputStream(file)) {
            return input.readNBytes(SNIFFED_BYTES);
        }
    }

    /**
     * The name of the audio format that begins so, or empty if none is known to.
     *
     * @throws AudioFormatException if it is plainly something else
     */
    static String audioKind(byte[] file) {
        if (file.length == 0) {
            throw new AudioFormatException("the file is empty, not audio");
        }
        Optional<String> audio =
                match(HEADERS, file).or(() -> match(BARE_FRAMES, file)).map(Signature::name);
        Optional<String> other = match(NOT_AUDIO, file).map(Signature::name);
        if (audio.isEmpty() && other.isPresent()) {
            throw new AudioFormatException("the file is not audio: it is " + other.get());
        }
        return audio.orElse("");
    }

    /** Whether it begins as only an audio file does. */
    static boolean hasHeader(byte[] file) {
        return match(HEADERS, file).isPresent();
    }

    private static Optional<Signature> match(List<Signature> kinds, byte[] file) {
        String start = new String(file, 0, Math.min(file.length, SNIFFED_BYTES), StandardCharsets.ISO_8859_1);
        return kinds.stream()
                .filter(kind -> kind.start().matcher(start).lookingAt())
                .findFirst();
    }

    static AudioFormatException notWav(byte[] file) {
        String kind = audioKind(file);
        return new AudioFormatException(
                kind.isEmpty() ? "the file is not audio: it has no WAV header" : "the file is " + kind + ", not WAV");
    }
}
