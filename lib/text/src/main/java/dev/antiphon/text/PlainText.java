package dev.antiphon.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_32BE;
import static java.nio.charset.StandardCharsets.UTF_32LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads text however an editor saved it. */
public final class PlainText {
    /** What to tell the user of bytes that cannot be read, after their name. */
    public static final String REFUSAL = "is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8";

    private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");
    private static final String BOM = "\uFEFF";

    /** The mark of UTF-32LE begins with that of UTF-16LE. */
    private static final List<Charset> WIDE = List.of(UTF_32LE, UTF_32BE, UTF_16LE, UTF_16BE);

    private static final Pattern ZEROS_WITHIN = Pattern.compile("\\x00[^\\x00]");

    /** Those that text does not have. It may have a terminal's colours. */
    private static final Pattern CONTROL = Pattern.compile("[\\x01-\\x08\\x0e-\\x19\\x1c-\\x1f]");

    private PlainText() {}

    /**
     * Of UTF-8, UTF-16, UTF-32 or Windows-1252, with or without a byte-order mark. Lines end in a bare newline.
     * Empty for anything else.
     */
    public static Optional<String> read(byte[] bytes) {
        return marked(bytes)
                .or(() -> narrow(bytes).filter(PlainText::looksNarrow))
                .or(() -> unmarkedWide(bytes))
                .map(PlainText::tidy);
    }

    private static String tidy(String text) {
        // Exports pad with zeros, and DOS marks the end of a file.
        String lines = text.replace(BOM, "").replaceAll("[\\x00\\x1a]+", " ").replaceAll("\\R", "\n");
        return Normalizer.normalize(lines, Normalizer.Form.NFC);
    }

    private static Optional<String> marked(byte[] bytes) {
        return WIDE.stream()
                .filter(charset -> {
                    byte[] mark = BOM.getBytes(charset);
                    return Arrays.equals(Arrays.copyOf(bytes, Math.min(bytes.length, mark.length)), mark);
                })
                .findFirst()
                .flatMap(charset -> decode(bytes, charset));
    }

    /** Wide text, read as narrow, has a zero beside each ASCII character, and control codes for other scripts. */
    private static boolean looksNarrow(String text) {
        long gaps = ZEROS_WITHIN.matcher(text).results().count();
        return gaps * 4 < Math.max(1, text.replace("\0", "").length())
                && !CONTROL.matcher(text).find();
    }

    /** Any bytes can be read as UTF-16, so a zero among them has to suggest it. */
    private static Optional<String> unmarkedWide(byte[] bytes) {
        if (new String(bytes, ISO_8859_1).indexOf(0) < 0) {
            return Optional.empty();
        }
        return WIDE.stream()
                .flatMap(charset -> decode(bytes, charset).stream())
                .max(Comparator.comparingLong(PlainText::likelihood))
                .filter(text -> !CONTROL.matcher(text).find()
                        && !ZEROS_WITHIN.matcher(text).find());
    }

    /** Read in the wrong order, ASCII turns into Chinese, and other scripts scatter over Unicode. */
    private static long likelihood(String text) {
        return ascii(text)
                - text.codePoints()
                        .mapToObj(Character.UnicodeBlock::of)
                        .distinct()
                        .count();
    }

    /** Line by line, since a file may have been added to in another editor. */
    private static Optional<String> narrow(byte[] bytes) {
        return decode(bytes, UTF_8)
                .or(() -> Optional.of(Arrays.stream(new String(bytes, ISO_8859_1).split("\n", -1))
                                .map(line -> line.getBytes(ISO_8859_1))
                                .map(line -> decode(line, UTF_8).orElseGet(() -> new String(line, WINDOWS_1252)))
                                .collect(Collectors.joining("\n")))
                        .filter(PlainText::looksWestern));
    }

    /** Any bytes can be read as Windows-1252, but those of Russian or Chinese then give little ASCII. */
    private static boolean looksWestern(String text) {
        long others = text.length() - ascii(text);
        return text.indexOf('\uFFFD') < 0 && others <= 3 + text.length() / 4;
    }

    private static long ascii(String text) {
        return text.chars()
                .filter(c -> (c >= ' ' && c <= '~') || (c >= '\t' && c <= '\r'))
                .count();
    }

    private static Optional<String> decode(byte[] bytes, Charset charset) {
        try {
            return Optional.of(
                    charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
        } catch (CharacterCodingException _) {
            return Optional.empty();
        }
    }
}
