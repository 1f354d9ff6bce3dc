package dev.antiphon.text;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An English word for a number.
 *
 * @param suffix what an ordinal or a plural puts after the digits, ending the number; empty for a cardinal
 */
record NumberWord(Kind kind, BigInteger value, String suffix) {
    enum Kind {
        ZERO,
        BELOW_TWENTY,
        TENS,
        SCALE
    }

    private static final Map<String, NumberWord> WORDS = new HashMap<>();

    static {
        for (String zero : List.of("zero", "oh", "o")) {
            define(zero, Kind.ZERO, 0, "");
        }
        define("zeroth", Kind.BELOW_TWENTY, 0, "th");

        List<String> cardinals = EnglishNormaliser.split("""
                one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
                seventeen eighteen nineteen""");
        // Whisper spells the ninth this way, and so leaves the true word alone.
        List<String> ordinals = EnglishNormaliser.split(
                "first second third fourth fifth sixth seventh eighth nineth tenth eleventh twelfth");
        for (int i = 0; i < cardinals.size(); i++) {
            String name = cardinals.get(i);
            define(name, Kind.BELOW_TWENTY, i + 1, "");
            define(name + (name.equals("six") ? "es" : "s"), Kind.BELOW_TWENTY, i + 1, "s");
            String suffix = i < 3 ? List.of("st", "nd", "rd").get(i) : "th";
            define(i < ordinals.size() ? ordinals.get(i) : name + "th", Kind.BELOW_TWENTY, i + 1, suffix);
        }

        int tens = 20;
        for (String stem : EnglishNormaliser.split("twent thirt fort fift sixt sevent eight ninet")) {
            define(stem + "y", Kind.TENS, tens, "");
            define(stem + "ies", Kind.TENS, tens, "s");
            define(stem + "ieth", Kind.TENS, tens, "th");
            tens += 10;
        }

        defineScale("hundred", 2);
        defineScale("thousand", 3);
        int zeros = 6;
        for (String stem : EnglishNormaliser.split("m b tr quadr quint sext sept oct non dec")) {
            defineScale(stem + "illion", zeros);
            zeros += 3;
        }
    }

    static @Nullable NumberWord of(String word) {
        return WORDS.get(word);
    }

    /** Whether {@code word} is a cardinal of one of these kinds. */
    static boolean isCardinal(String word, Kind... kinds) {
        NumberWord number = of(word);
        return number != null && number.suffix.isEmpty() && List.of(kinds).contains(number.kind);
    }

    private static void define(String word, Kind kind, int value, String suffix) {
        WORDS.put(word, new NumberWord(kind, BigInteger.valueOf(value), suffix));
    }

    private static void defineScale(String name, int zeros) {
        for (String suffix : List.of("", "s", "th")) {
            WORDS.put(name + suffix, new NumberWord(Kind.SCALE, BigInteger.TEN.pow(zeros), suffix));
        }
    }
}
