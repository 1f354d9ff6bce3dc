package dev.antiphon.talker.reading;

import com.ibm.icu.text.RuleBasedNumberFormat;
import com.ibm.icu.util.ULocale;
import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Numbers as English words. Arguments are digits as written, with any commas. Thread-safe. */
final class Spelling {
    /** ICU's names stop short of a quintillion. */
    private static final int MOST_DIGITS = 18;

    private static final RuleBasedNumberFormat ICU =
            new RuleBasedNumberFormat(ULocale.ENGLISH, RuleBasedNumberFormat.SPELLOUT);
    private static final Pattern BEFORE_TENS =
            Pattern.compile("(?<=hundred|thousand) (?!.*(?:hundred|thousand|illion))");
    private static final Pattern FRACTION = Pattern.compile("(?:(\\d+)[ -]+)?(\\d+)/(\\d+)");

    private Spelling() {}

    /** "One hundred and five". */
    static String cardinal(String number) {
        return BEFORE_TENS.matcher(bareCardinal(number)).replaceFirst(" and ");
    }

    /** "One hundred five", for where another "and" or a larger unit follows. */
    static String bareCardinal(String number) {
        String digits = number.replace(",", "");
        int excess = digits.length() - MOST_DIGITS;
        if (excess <= 0) {
            return spell(digits, "%spellout-cardinal");
        }
        if (excess > 3) {
            return characters(digits);
        }
        String rest = bareCardinal(digits.substring(excess));
        return bareCardinal(digits.substring(0, excess)) + " quintillion" + (rest.equals("zero") ? "" : " " + rest);
    }

    static String ordinal(String number) {
        String digits = number.replace(",", "");
        return digits.length() > MOST_DIGITS ? characters(digits) : spell(digits, "%spellout-ordinal");
    }

    /** As years and houses are said: "nineteen oh five", "one twenty three". */
    static String inPairs(String digits) {
        if (digits.length() > 4 || digits.startsWith("0")) {
            return characters(digits);
        }
        if (digits.length() == 3 && !digits.endsWith("00")) {
            return cardinal(digits.substring(0, 1)) + " " + pair(digits.substring(1));
        }
        return spell(digits, "%spellout-numbering-year");
    }

    /** Two digits that follow others: "oh five", "thirty". */
    static String pair(String digits) {
        return (digits.startsWith("0") ? "oh " : "") + cardinal(digits);
    }

    /** Letters and digits one by one. */
    static String characters(String text) {
        return text.toUpperCase(Locale.ROOT)
                .chars()
                .filter(Character::isLetterOrDigit)
                .mapToObj(Spelling::character)
                .collect(Collectors.joining(" "));
    }

    /** Anything that {@link Syntax#AMOUNT} matches. */
    static String amount(String written) {
        if (written.startsWith("-") || written.startsWith("–")) {
            return "minus " + amount(written.substring(1));
        }
        Matcher fraction = FRACTION.matcher(withSlash(written));
        if (fraction.matches()) {
            String part = fraction(fraction.group(2), fraction.group(3));
            return fraction.group(1) == null
                    ? part
                    : cardinal(fraction.group(1)) + " and " + part.replaceFirst("^one (?=half|third|quarter)", "a ");
        }
        int point = written.indexOf('.');
        if (point < 0) {
            return cardinal(written);
        }
        String whole = point == 0 ? "" : cardinal(written.substring(0, point)) + " ";
        return whole + "point " + characters(written.substring(point + 1));
    }

    /** An amount before "million" and its like. */
    static String multiplier(String written) {
        return amount(written).replace("hundred and ", "hundred ");
    }

    /** Writes {@code 1½} as {@code 1 1/2}. */
    static String withSlash(String written) {
        int last = written.length() - 1;
        if (written.charAt(last) < 0x80) {
            return written;
        }
        String fraction = Normalizer.normalize(written.substring(last), Normalizer.Form.NFKC);
        return (written.substring(0, last) + " " + fraction.replace('⁄', '/')).strip();
    }

    static String plural(String words) {
        if (words.endsWith("y")) {
            return words.substring(0, words.length() - 1) + "ies";
        }
        return words + (words.endsWith("x") ? "es" : "s");
    }

    private static String fraction(String above, String below) {
        boolean one = above.equals("1");
        return bareCardinal(above) + " "
                + switch (below) {
                    case "1" -> "over one";
                    case "2" -> one ? "half" : "halves";
                    case "4" -> one ? "quarter" : "quarters";
                    default -> ordinal(below).replaceFirst("^one (?=\\w+$)", "") + (one ? "" : "s");
                };
    }

    /** The hyphen keeps espeak-ng from taking the letter A for the article. */
    private static String character(int c) {
        String text = Character.toString(c);
        if (c >= '0' && c <= '9') {
            return bareCardinal(text);
        }
        return c == 'A' ? "A-" : text;
    }

    /** ICU's formats may not be shared between threads. */
    private static synchronized String spell(String digits, String ruleSet) {
        return ICU.format(Long.parseLong(digits), ruleSet).replace('-', ' ');
    }
}
