package dev.antiphon.audio;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Says what a file seems to be, by its first bytes. */
final class FileKinds {
    private static final int SNIFFED_BYTES = 64;

    private record Signature(Pattern start, String name) {
        Signature(String start, String name) {
            this(Pattern.compile(start, Pattern.DOTALL), name);
        }
    }

    private static final List<Signature> AUDIO = List.of(
            new Signature("(RIFF|RIFX|RF64|BW64)....WAVE", "WAV"),
            new Signature("\\xff[\\xf0\\xf1\\xf8\\xf9]", "AAC"),
            new Signature("ID3|\\xff[\\xe2\\xe3\\xf2\\xf3\\xfa\\xfb]", "MP3"),
            new Signature("OggS", "Ogg"),
            new Signature("fLaC", "FLAC"),
            new Signature("....ftyp", "MP4 or M4A"),
            new Signature("\\x1a\\x45\\xdf\\xa3", "WebM or Matroska"),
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
        String start = new String(file, 0, Math.min(file.length, SNIFFED_BYTES), StandardCharsets.ISO_8859_1);
        for (Signature kind : AUDIO) {
            if (kind.start().matcher(start).lookingAt()) {
                return kind.name();
            }
        }
        for (Signature kind : NOT_AUDIO) {
            if (kind.start().matcher(start).lookingAt()) {
                throw new AudioFormatException("the file is not audio: it is " + kind.name());
            }
        }
        return "";
    }

    static AudioFormatException notWav(byte[] file) {
        String kind = audioKind(file);
        return new AudioFormatException(
                kind.isEmpty() ? "the file is not audio: it has no WAV header" : "the file is " + kind + ", not WAV");
    }
}
