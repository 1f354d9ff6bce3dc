package dev.antiphon.thinker;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a size as people write one. Spring's own takes neither {@code 1.5GB} nor {@code 2G}, and reads {@code 2} as bytes. */
final class ByteSize {
    private static final Pattern SIZE = Pattern.compile("(\\d{1,6}(?:\\.\\d+)?) *([MGT])I?B?");

    private ByteSize() {}

    /** Units are powers of 1,024. */
    static long parse(String setting, String text) {
        Matcher size = SIZE.matcher(text.strip().toUpperCase(Locale.ROOT));
        if (!size.matches()) {
            throw new IllegalArgumentException(setting + " must be a size such as 2GB or 800MB, not '" + text + "'");
        }
        long unit = 1L << (20 + 10 * "MGT".indexOf(size.group(2)));
        return new BigDecimal(size.group(1)).multiply(BigDecimal.valueOf(unit)).longValue();
    }
}
