package dev.antiphon.talker.reading;

import static dev.antiphon.talker.reading.Syntax.END;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Roman numerals, which espeak-ng would announce as "roman". */
final class RomanNumerals {
    private static final String LETTERS = "IVXLCDM";
    private static final int[] VALUES = {1, 5, 10, 50, 100, 500, 1000};
    private static final String NUMERAL =
            "(?=[IVXLCDM])M{0,3}(?:CM|CD|D?C{0,3})(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})(?<=[IVXLCDM])" + END;

    private static final String PARTS = "Chapter|Part|Volume|Vol\\.|Book|Act|Scene|Section|Article|Title|Phase|Stage"
            + "|Type|Class|Level|Grade|Tier|Episode|War|Bowl|Appendix|Table|Figure|Mark|Schedule|Division";
    private static final String NAMES = "Henry|Edward|George|Charles|James|William|Richard|Elizabeth|Mary|Louis|Philip"
            + "|John|Paul|Pius|Leo|Benedict|Gregory|Clement|Innocent|Alexander|Nicholas|Peter|Catherine|Ivan|Frederick"
            + "|Wilhelm|Napoleon|Ramesses|Ramses|Felipe|Ferdinand|Constantine|Cleopatra|Robert|Thomas|Francis|Otto";

    private static final Pattern AFTER_PART = Pattern.compile("\\b(?:" + PARTS + ") \\z");
    private static final Pattern AFTER_PART_IN_CAPITALS =
            Pattern.compile("\\b(?:CHAPTER|PART|BOOK|VOLUME|ARTICLE) \\z");
    private static final Pattern AFTER_ANY_PART = Syntax.after(PARTS);
    private static final Pattern AFTER_TITLE =
            Pattern.compile("\\b(?:King|Queen|Pope|Emperor|Empress|Tsar|Pharaoh|Sultan)(?: \\p{Lu}\\p{L}+){1,2} \\z");
    private static final Pattern AFTER_NAME = Pattern.compile("\\b(?:" + NAMES + ")(?: \\p{Lu}[\\p{L}.]+){0,2} \\z");
    private static final Pattern AFTER_CAPITAL = Pattern.compile("\\p{Lu}\\p{L}{3,} \\z");
    private static final Pattern NOT_PRONOUN = Pattern.compile(
            "[,;:)]|\\.(?! \\p{Lu}\\p{Ll}+\\b(?<!The|He|She|It))|'s| (?:of|and|is|reigned|ruled)\\b|\\z");
    private static final Pattern CONTRACTION = Pattern.compile("'(?!s)");
    private static final Pattern SMALL = Pattern.compile("[IVX]+");

    static final List<Rule> RULES = List.of(
            Rule.saying("WW(?:II|2)" + END, "World War Two"),
            Rule.saying("WW[I1]" + END, "World War One"),
            Rule.when(NUMERAL, RomanNumerals::isRegnal, match -> match.say("the " + Spelling.ordinal(value(match)))),
            Rule.when(NUMERAL, RomanNumerals::isNumber, match -> match.say(Spelling.inPairs(value(match)))),
            Rule.of("(?:IV|XX|XXX|XI|VI)" + END, match -> match.say(Spelling.characters(match.written()))),
            Rule.of("(?:ii|iii|iv|vii|viii|ix|xii)" + END, match -> match.say(Spelling.cardinal(value(match)))));

    private RomanNumerals() {}

    private static boolean isRegnal(Match match) {
        String numeral = match.written();
        if (!SMALL.matcher(numeral).matches() || match.follows(AFTER_PART)) {
            return false;
        }
        return match.follows(AFTER_TITLE)
                || (match.follows(AFTER_NAME)
                        && (numeral.length() > 1 || numeral.equals("V") || match.precedes(NOT_PRONOUN)));
    }

    /** Alone, most of the letters are something else: "I", "Part D", "size XL", "MIX", "an IV drip". */
    private static boolean isNumber(Match match) {
        String numeral = match.written();
        if (numeral.length() == 1) {
            return SMALL.matcher(numeral).matches() && match.follows(AFTER_PART) && !match.precedes(CONTRACTION);
        }
        if (SMALL.matcher(numeral).matches()) {
            return !numeral.matches("IV|XX|XXX|XI|VI") || match.follows(AFTER_ANY_PART) || match.follows(AFTER_CAPITAL);
        }
        return numeral.length() > 4 || match.follows(AFTER_PART) || match.follows(AFTER_PART_IN_CAPITALS);
    }

    private static String value(Match match) {
        int total = 0;
        int previous = 0;
        for (char letter : match.written().toUpperCase(Locale.ROOT).toCharArray()) {
            int value = VALUES[LETTERS.indexOf(letter)];
            total += value > previous ? value - 2 * previous : value;
            previous = value;
        }
        return Integer.toString(total);
    }
}
