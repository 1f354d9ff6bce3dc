package dev.antiphon.talker.reading;

import java.text.Normalizer;

/** Which characters are pronounced. */
public final class Characters {
    /** Markup, which espeak-ng would read by name. */
    private static final String MARKUP = "*#`_~|^\\[]{}•‣◦";

    private static final int ZERO_WIDTH_NON_JOINER = 0x200c;

    private Characters() {}

    /** Whether it belongs to a word or a number, rather than to the gap between two. */
    public static boolean isInWord(int c) {
        return !isEmoji(c)
                && switch (Character.getType(c)) {
                    case Character.NON_SPACING_MARK, Character.COMBINING_SPACING_MARK, Character.OTHER_NUMBER -> true;
                    default -> Character.isLetterOrDigit(c);
                };
    }

    public static boolean isSpace(int c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c);
    }

    public static boolean isSilent(int c) {
        int type = Character.getType(c);
        return isSpace(c)
                || isEmoji(c)
                || MARKUP.indexOf(c) >= 0
                || (type == Character.OTHER_SYMBOL && c != '°')
                || (type == Character.FORMAT && c != ZERO_WIDTH_NON_JOINER)
                || type == Character.CONTROL
                || type == Character.SURROGATE
                || type == Character.PRIVATE_USE
                || type == Character.UNASSIGNED;
    }

    /** Each run of silent characters becomes one space. A soft hyphen or a joiner leaves its word whole. */
    public static String audible(String text) {
        StringBuilder kept = new StringBuilder();
        text.codePoints().forEach(c -> {
            if (!isSilent(c)) {
                kept.appendCodePoint(c);
            } else if (Character.getType(c) != Character.FORMAT) {
                kept.append(' ');
            }
        });
        return kept.toString().replaceAll(" +", " ").strip();
    }

    /** The plain form of a character that typography varies: no-break spaces, minus signs, wide or bold letters. */
    static int plain(int c) {
        if (c < 0x80) {
            return c;
        }
        return switch (Character.getType(c)) {
            case Character.SPACE_SEPARATOR -> ' ';
            case Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR -> '\n';
            case Character.DECIMAL_DIGIT_NUMBER -> '0' + Character.digit(c, 10);
            case Character.UPPERCASE_LETTER, Character.LOWERCASE_LETTER -> {
                String usual = Normalizer.normalize(Character.toString(c), Normalizer.Form.NFKC);
                yield usual.length() == 1 ? usual.charAt(0) : c;
            }
            default ->
                switch (c) {
                    case '‐', '‑', '‒', '−' -> '-';
                    case '’' -> '\'';
                    case '⁄' -> '/';
                    default -> c;
                };
        };
    }

    /** English has no use for the ordinal sign of {@code 1º}, and types it for degrees. */
    static int plainEnglish(int c) {
        return c == 'º' ? '°' : plain(c);
    }

    /** Whether the two belong to one word. Ideographs are written without spaces, so each may begin or end one. */
    static boolean adjoin(int left, int right) {
        return isInWord(left) && isInWord(right) && !Character.isIdeographic(left) && !Character.isIdeographic(right);
    }

    /** Unicode counts the ASCII digits as parts of emoji too. */
    private static boolean isEmoji(int c) {
        return c > 0x7f && (Character.isExtendedPictographic(c) || Character.isEmojiComponent(c));
    }
}
