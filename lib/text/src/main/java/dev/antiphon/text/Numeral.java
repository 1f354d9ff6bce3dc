package dev.antiphon.text;

import static dev.antiphon.text.NumberWord.Kind.BELOW_TWENTY;
import static dev.antiphon.text.NumberWord.Kind.TENS;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A number as far as it has been read.
 *
 * @param isAmount whether later words can add to it, as in "two hundred six"; if not, they are further digits, as in
 *     "two oh six"
 */
record Numeral(String digits, boolean isAmount) {
    static final Numeral NONE = new Numeral("", false);

    private static final BigInteger THOUSAND = BigInteger.valueOf(1000);
    private static final Pattern DECIMAL = Pattern.compile("[0-9]+\\.?[0-9]*|\\.[0-9]+");

    static Numeral amount(BigInteger value) {
        return new Numeral(value.toString(), true);
    }

    static Numeral written(String decimal) {
        return whole(new BigDecimal(decimal)).orElse(new Numeral(decimal, false));
    }

    boolean isEmpty() {
        return digits.isEmpty();
    }

    /** An amount of zero leaves no digit behind. */
    Numeral append(String more) {
        return new Numeral(isAmount && digits.equals("0") ? more : digits + more, false);
    }

    /** Takes in a word below a hundred, which followed {@code previous}. */
    Numeral plus(BigInteger value, String previous) {
        if (isEmpty()) {
            return amount(value);
        }
        String added = value.toString();
        boolean hasRoom = digits.equals("0") || digits.endsWith("0".repeat(added.length()));
        if (isAmount && hasRoom && !NumberWord.isCardinal(previous, BELOW_TWENTY)) {
            return amount(new BigInteger(digits).add(value));
        }
        boolean fillsTens = added.length() == 1 && NumberWord.isCardinal(previous, TENS);
        return new Numeral(digits.substring(0, digits.length() - (fillsTens ? 1 : 0)) + added, false);
    }

    /** Takes in a word such as "million". Empty if no whole number comes of it. */
    Optional<Numeral> times(BigInteger scale) {
        if (isAmount) {
            BigInteger value = new BigInteger(digits);
            BigInteger lastGroup = value.mod(THOUSAND);
            return Optional.of(amount(value.subtract(lastGroup).add(lastGroup.multiply(scale))));
        }
        return DECIMAL.matcher(digits).matches()
                ? whole(new BigDecimal(digits).multiply(new BigDecimal(scale)))
                : Optional.empty();
    }

    private static Optional<Numeral> whole(BigDecimal value) {
        BigInteger whole = value.toBigInteger();
        return value.compareTo(new BigDecimal(whole)) == 0 ? Optional.of(amount(whole)) : Optional.empty();
    }
}
