package dev.antiphon.talker.reading;

import static dev.antiphon.talker.reading.Syntax.AMOUNT;
import static dev.antiphon.talker.reading.Syntax.DECIMAL;
import static dev.antiphon.talker.reading.Syntax.END;
import static dev.antiphon.talker.reading.Syntax.FRACTION;
import static dev.antiphon.talker.reading.Syntax.INTEGER;
import static dev.antiphon.talker.reading.Syntax.NUMBER_END;
import static dev.antiphon.talker.reading.Syntax.ORDINAL_SUFFIX;
import static dev.antiphon.talker.reading.Syntax.SCALE;
import static dev.antiphon.talker.reading.Syntax.SPACE;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Numbers that stand without a unit: cardinals, ordinals, decimals, fractions, years and versions. */
final class Numbers {
    private static final Pattern DIGITS = Pattern.compile("\\d+");
    private static final Pattern DIGITS_OR_POINT = Pattern.compile("\\d+|\\.");

    /** Words after which a number names something and counts nothing. */
    private static final Pattern LABEL = Pattern.compile("(?i)(?:\\b(?:code|pin|zip|otp|id|passcode|password|ending in"
            + "|ends in|ending with|call|dial|extension|ext\\.?|(?:account|order|ticket|tracking|confirmation|reference"
            + "|serial|phone|card|booking|case|invoice|policy) (?:number|no\\.))(?: is|:)? \\**"
            + "|#)\\z");
    /** These are also verbs, or take a count, so only a long number after them is a name. */
    private static final Pattern WEAK_LABEL = Syntax.after("order|ticket|account|invoice|reference");

    private static final Pattern SAID_IN_PAIRS =
            Syntax.after("room|suite|flight|route|highway|apt\\.?|gate|boeing|rtx");
    private static final Pattern BEFORE_YEAR =
            Syntax.after("in|since|by|until|from|the|year|during|early|late|his|her");
    private static final Pattern AFTER_OPERATOR = Pattern.compile("[=+×÷^] ?\\z|\\d ?[*x/] ?\\z");
    static final Pattern COUNTED = Pattern.compile(" ?[=+×÷^]| [*x/] \\d|(?:" + Syntax.DASH + "\\d++)?" + SPACE
            + "(?:people|men|women|children|feet|(?!(?:was|has|as|is|his|its|this|does|plus|thus|us)\\b)[a-z]+s)\\b");
    private static final Pattern PART_OF = Pattern.compile(" of\\b");
    private static final Pattern STARS = Pattern.compile(" (?:stars|rating)\\b");

    static final List<Rule> RULES = List.of(
            Rule.of(
                    "(?<v>[vV])?\\d{1,9}(?:\\.\\d{1,9}){2,}+" + END + "|[vV]\\d{1,9}\\.\\d{1,9}" + END,
                    Numbers::version),
            Rule.of(
                    "[1-9]\\d{0,2}(?: 000|(?: \\d{3}){2,})(?: \\d{3})*+" + NUMBER_END,
                    match -> match.say(Spelling.cardinal(match.written().replace(" ", "")))),
            Rule.of("(?:24/7|9/11|50[/-]50|20/20)" + NUMBER_END, match -> match.sayEach(DIGITS, Spelling::cardinal)),
            Rule.of("(?<first>(?:19|20)\\d\\d)/(?<second>(?:19|20)?\\d\\d)" + NUMBER_END, Numbers::season),
            Rule.when(
                    "(?<score>" + DECIMAL + ")(?<of>/)(?<most>5|10|100)" + NUMBER_END,
                    Numbers::isRating,
                    match -> between(match, "out of")),
            Rule.when(
                    "(?<!\\d/)(?<score>" + DECIMAL + ")(?<of>/)(?<most>" + DECIMAL + ")" + NUMBER_END,
                    Numbers::isQuotient,
                    match -> between(match, "over")),
            Rule.of(
                    "(?<fraction>" + FRACTION + ")(?<suffix>" + ORDINAL_SUFFIX + "s?)?" + END,
                    match -> match.say("fraction", Spelling::amount).say("suffix", "")),
            Rule.of("(?<number>" + INTEGER + ")(?<suffix>" + ORDINAL_SUFFIX + ")" + END, Numbers::ordinal),
            Rule.of(
                    "(?<width>\\d{3,4})(?<by> ?[x×] ?)(?<height>\\d{3,4})" + NUMBER_END + "(?! ?=)",
                    match -> match.say("width", Spelling::inPairs)
                            .say("by", "by")
                            .say("height", Spelling::inPairs)),
            Rule.of("(?<amount>" + AMOUNT + ")" + SPACE + SCALE, match -> match.say("amount", Spelling::multiplier)),
            Rule.of("\\d++" + END + "(?!\\.\\d|(?:,\\d\\d)*,\\d{3}(?!\\d))", match -> match.say(integer(match))),
            Rule.of(
                    "(?<amount>" + AMOUNT + ")(?:" + END + "|(?=[²³]))",
                    match -> match.say("amount", Spelling::amount)),
            // "2.5x" and "1,000k": with a point or a comma it is no code.
            Rule.when(
                    "(?<amount>" + AMOUNT + ")(?<letters>\\p{L}++)" + END,
                    match -> !DIGITS.matcher(match.get("amount")).matches(),
                    match -> match.say("amount", Spelling::amount)));

    private Numbers() {}

    private static String integer(Match match) {
        String digits = match.written();
        int length = digits.length();
        boolean round = digits.endsWith("000");
        if ((length > 1 && digits.startsWith("0"))
                || (length > 2 && match.follows(LABEL) && !match.precedes(COUNTED))) {
            return Spelling.characters(digits);
        }
        if (length > (match.follows(WEAK_LABEL) ? 4 : 6) && !round && !isQuantity(match)) {
            return Spelling.characters(digits);
        }
        boolean likeYear = length == 4 && match.written().compareTo("2100") < 0;
        if (match.follows(SAID_IN_PAIRS) || (likeYear && (match.follows(BEFORE_YEAR) || !isQuantity(match)))) {
            return Spelling.inPairs(digits);
        }
        return Spelling.cardinal(digits);
    }

    private static boolean isQuantity(Match match) {
        return match.follows(AFTER_OPERATOR) || match.precedes(COUNTED);
    }

    /** A suffix that does not fit its number, as in "11st", makes no ordinal. */
    private static void ordinal(Match match) {
        String words = Spelling.ordinal(match.get("number"));
        if (words.endsWith(match.get("suffix").toLowerCase(Locale.ROOT))) {
            match.say(words);
        } else {
            match.say("number", Spelling::cardinal);
        }
    }

    private static void version(Match match) {
        match.sayEach(DIGITS_OR_POINT, part -> {
            if (part.equals(".")) {
                return "point";
            }
            return part.startsWith("0") || part.length() > 4 ? Spelling.characters(part) : Spelling.inPairs(part);
        });
    }

    private static void season(Match match) {
        match.say("first", Spelling::inPairs).say("second", Spelling::inPairs);
    }

    private static boolean isRating(Match match) {
        double score = Double.parseDouble(match.get("score").replace(",", ""));
        int most = match.number("most");
        boolean plausible = match.get("score").contains(".") || score == most || (most > 5 && score > most / 2.0);
        return score <= most && (match.precedes(STARS) || (plausible && !match.precedes(PART_OF)));
    }

    /** Nobody says "one hundred twenty eightieths" for 120/80. */
    private static boolean isQuotient(Match match) {
        double above = Double.parseDouble(match.get("score").replace(",", ""));
        double below = Double.parseDouble(match.get("most").replace(",", ""));
        return !match.written().matches("\\d+/[1-9]\\d*") || (below > 10 && above >= below);
    }

    private static void between(Match match, String words) {
        match.say("score", Spelling::amount).say("of", words).say("most", Spelling::amount);
    }
}
