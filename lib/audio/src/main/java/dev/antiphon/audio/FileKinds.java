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
final class FileKinds {
    static final String MP4 = "MP4 or M4A";
    static final String MATROSKA = "WebM or Matroska";

    private static final int SNIFFED_BYTES = 64;

    private record Signature(Pattern start, String name) {
        Signature(String start, String name) {
            this(Pattern.compile(start, Pattern.DOTALL), name);
        }
    }

    /** Two bytes, with which raw samples may begin too. */
    private static final List<Signature> BARE_FRAMES = List.of(
            new Signature("\\xff[\\xf0\\xf1\\xf8\\xf9]", "AAC"),
            new Signature("\\xff[\\xe2\\xe3\\xf2\\xf3\\xfa\\xfb]", "MP3"));

    private static final List<Signature> HEADERS = List.of(
            new Signature("(RIFF|RIFX|RF64|BW64)....WAVE", "WAV"),
            new Signature("ID3[\\x02-\\x04]\\x00", "MP3"),
            new Signature("OggS", "Ogg"),
            new Signature("fLaC", "FLAC"),
            new Signature("....ftyp", MP4),
            new Signature("\\x1a\\x45\\xdf\\xa3", MATROSKA),
            new Signature("FORM....AIF", "AIFF"),
            new Signature("RIFF....AVI ", "AVI"),
            new Signature("caff\\x00", "CAF"),
            new Signature("#!AMR", "AMR"));

    private static final List<Signature> NOT_AUDIO = List.of(
            new Signature("\\x89PNG|\\xff\\xd8\\xff|GIF8|RIFF....WEBP", "an image"),
            new Signature("%PDF", "a PDF document"),
            new Signature("PK\\x03\\x04|\\x1f\\x8b", "an archive"),
            new Signature("[\\p{Print}\\s]+\\z", "text"));

    private FileKinds() {}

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
        Optional<String> audio = match(HEADERS, file).or(() -> match(BARE_FRAMES, file));
        Optional<String> other = match(NOT_AUDIO, file);
        if (audio.isEmpty() && other.isPresent()) {
            throw new AudioFormatException("the file is not audio: it is " + other.get());
        }
        return audio.orElse("");
    }

    /** Whether it begins as only an audio file does. */
    static boolean hasHeader(byte[] file) {
        return match(HEADERS, file).isPresent();
    }

    private static Optional<String> match(List<Signature> kinds, byte[] file) {
        String start = new String(file, 0, Math.min(file.length, SNIFFED_BYTES), StandardCharsets.ISO_8859_1);
        return kinds.stream()
                .filter(kind -> kind.start().matcher(start).lookingAt())
                .map(Signature::name)
                .findFirst();
    }

    static AudioFormatException notWav(byte[] file) {
        String kind = audioKind(file);
        return new AudioFormatException(
                kind.isEmpty() ? "the file is not audio: it has no WAV header" : "the file is " + kind + ", not WAV");
    }
}
