package dev.antiphon.eval.gate;

import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.antiphon.eval.UsageException;
import java.math.BigDecimal;
import java.util.regex.Pattern;

/**
 * A number that is not negative, and keeps the digits that it was written with.
 *
 * @param text valid in JSON
 */
record Decimal(@JsonValue @JsonRawValue String text) {
    private static final Pattern JSON = Pattern.compile("(0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d{1,2})?");
    private static final Pattern TYPED = Pattern.compile("\\+?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,2})?");

    static Decimal of(BigDecimal value) {
        return new Decimal(value.stripTrailingZeros().toPlainString());
    }

    /** A form that JSON lacks, such as {@code .03}, is completed. */
    static Decimal parse(String text) {
        if (!TYPED.matcher(text).matches()) {
            throw new UsageException("'" + text + "' is not a number such as 0.03, with no sign, comma, % or unit");
        }
        return new Decimal(JSON.matcher(text).matches() ? text : new BigDecimal(text).toPlainString());
    }

    BigDecimal value() {
        return new BigDecimal(text);
    }

    @Override
    public String toString() {
        return text;
    }
}
