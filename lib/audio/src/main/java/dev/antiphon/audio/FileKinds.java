package dev.antiphon.audio;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;

/** Says what a file that is not WAV seems to be, by its first bytes. */
final class FileKinds {
    private static final int SNIFFED_BYTES = 64;

    private record Signature(Pattern start, String name) {
        Signature(String start, String name) {
            this(Pattern.compile(start, Pattern.DOTALL), name);
        }
    }

    private static final List<Signature> OTHER_AUDIO = List.of(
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

    static AudioFormatException notWav(byte[] file) {
        if (file.length == 0) {
            return new AudioFormatException("the file is empty, not audio");
        }
        String start = new String(file, 0, Math.min(file.length, SNIFFED_BYTES), StandardCharsets.ISO_8859_1);
        for (Signature kind : OTHER_AUDIO) {
            if (kind.start().matcher(start).lookingAt()) {
                return new AudioFormatException("the file is " + kind.name()
                        + ", and only WAV can be read; convert it with: ffmpeg -i FILE out.wav");
            }
        }
        for (Signature kind : NOT_AUDIO) {
            if (kind.start().matcher(start).lookingAt()) {
                return new AudioFormatException("the file is not audio: it is " + kind.name() + ", not WAV");
            }
        }
        return new AudioFormatException("the file is not audio: it has no WAV header");
    }
}
