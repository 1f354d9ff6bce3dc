package dev.antiphon.eval.report;

import java.util.Locale;
import java.util.regex.Pattern;

/** Strings and numbers as a page shows them. */
final class Text {
    /**
     * Controls, half of a surrogate pair, which UTF-8 cannot hold, and the embeddings, overrides and isolates that
     * reorder what follows them. The plain direction marks belong to Arabic and Hebrew text, and stay.
     */
    private static final Pattern UNSEEN =
            Pattern.compile("[\\p{Cc}\\p{Cs}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}&&[^\\t\\n]]");

    private Text() {}

    /** Names each character that would otherwise hide, or act on its neighbours. */
    static String visible(String text) {
        return UNSEEN.matcher(text.replace("\r\n", "\n"))
                .replaceAll(match -> "[U+%04X]".formatted(match.group().codePointAt(0)));
    }

    /** At most {@code most} code points, of which the last is an ellipsis if any were dropped. */
    static String shortened(String text, int most) {
        return text.codePointCount(0, text.length()) <= most
                ? text
                : text.substring(0, text.offsetByCodePoints(0, most - 1)) + "…";
    }

    static String number(double value, int decimals) {
        return String.format(Locale.ROOT, "%,." + decimals + "f", value);
    }

    static String percent(double fraction) {
        return number(100 * fraction, 1) + "%";
    }

    static String count(long count, String noun) {
        return number((double) count, 0) + " " + noun + (count == 1 ? "" : "s");
    }
}
