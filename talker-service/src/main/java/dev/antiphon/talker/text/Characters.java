package dev.antiphon.talker.text;

/** Which characters are pronounced. */
final class Characters {
    /** Markup, which espeak-ng would read by name. */
    private static final String MARKUP = "*#`_~|^\\•‣◦";

    private static final int ZERO_WIDTH_NON_JOINER = 0x200c;

    private Characters() {}

    /** Whether it belongs to a word or a number, rather than to the gap between two. */
    static boolean isInWord(int c) {
        return !isEmoji(c)
                && switch (Character.getType(c)) {
                    case Character.NON_SPACING_MARK, Character.COMBINING_SPACING_MARK, Character.OTHER_NUMBER -> true;
                    default -> Character.isLetterOrDigit(c);
                };
    }

    static boolean isSpace(int c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c);
    }

    static boolean isSilent(int c) {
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
    static String audible(String text) {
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

    /** Unicode counts the ASCII digits as parts of emoji too. */
    private static boolean isEmoji(int c) {
        return c > 0x7f && (Character.isExtendedPictographic(c) || Character.isEmojiComponent(c));
    }
}
