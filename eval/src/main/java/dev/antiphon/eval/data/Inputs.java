package dev.antiphon.eval.data;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.antiphon.eval.UsageException;
import dev.antiphon.text.PlainText;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Pattern;

/** Opens the files that a user names, and words their faults. */
public final class Inputs {
    static final String LFS_POINTER = " is a Git LFS pointer, not the file itself; run git lfs pull";

    private static final long MOST_TEXT_BYTES = 64 << 20;

    private static final Pattern COLOUR = Pattern.compile("\\e\\[[\\d;]*m");

    private Inputs() {}

    /** As {@link PlainText} gives it. The file may be a pipe. */
    public static String text(Path file) {
        if (Files.isDirectory(file)) {
            throw new UsageException(file + " is a folder, not a file of text");
        }
        try {
            if (Files.size(file) > MOST_TEXT_BYTES) {
                throw new UsageException(
                        file + " is larger than " + (MOST_TEXT_BYTES >> 20) + " MiB, the most for text");
            }
            return PlainText.read(Files.readAllBytes(file))
                    .map(Inputs::visible)
                    .orElseThrow(() -> new UsageException(file + " " + PlainText.REFUSAL));
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    /** Without what copying leaves and no one sees: a terminal's colours, padding and no-break spaces. */
    static String visible(String text) {
        return COLOUR.matcher(text).replaceAll("").replace('\0', ' ').replace('\u00a0', ' ');
    }

    static boolean isLfsPointer(Path file) throws IOException {
        return startsWith(file, "version https://git-lfs");
    }

    static boolean startsWith(Path file, String ascii) throws IOException {
        try (InputStream input = Files.newInputStream(file)) {
            return new String(input.readNBytes(ascii.length()), ISO_8859_1).equals(ascii);
        }
    }

    static UsageException unreadable(Path file, IOException failure) {
        String cause = switch (failure) {
            case NoSuchFileException _ -> "no such file or folder";
            case AccessDeniedException _ -> "permission denied";
            default -> failure.getMessage();
        };
        return new UsageException("cannot read " + file + ": " + cause);
    }

    /** @param place such as {@code line 3} */
    static UsageException fault(Path file, String place, String cause) {
        return new UsageException((file + ", " + place + ": " + cause).replaceAll("\\s*\\R\\s*", " "));
    }

    /** A value of the user's, short enough for a message. */
    static String quote(String value) {
        return "'" + (value.length() > 60 ? value.substring(0, 57) + "..." : value) + "'";
    }

    /** In lower case, without its dot; empty if there is none. */
    static String extension(Path file) {
        return name(file).replaceFirst("^[^.]*$|^.*\\.", "").toLowerCase(Locale.ROOT);
    }

    static String name(Path file) {
        return String.valueOf(file.getFileName());
    }

    static Path folder(Path file) {
        return file.resolveSibling("");
    }
}
