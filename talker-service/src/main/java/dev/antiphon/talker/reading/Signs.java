package dev.antiphon.talker.reading;

import static dev.antiphon.talker.reading.Syntax.END;

import java.text.Normalizer;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Signs between words and numbers: ranges, ratios, simple maths, and the LaTeX that language models write it in. */
final class Signs {
    private static final Map<String, String> OPERATORS = Syntax.table("""
            ×|\\times|\\cdot=times; ÷|\\div=divided by; ±|+/-|\\pm=plus or minus; ≈|\\approx=approximately
            ≠|!=|\\neq=is not equal to; ≤|<=|\\le|\\leq=less than or equal to; ≥|>=|\\ge|\\geq=greater than or equal to
            √|\\sqrt=the square root of; ∞|\\infty=infinity; \\pi=pi; &|&amp;=and; %|\\%=percent; §=section; №=number
            """);

    /** A number, a bracket or a variable. */
    private static final String LEFT = "(?:[\\d)²³%π]|(?<![\\p{L}'])\\p{L})";

    private static final String RIGHT = "(?:[-–$€£]?\\.?\\d|[(√π]|\\p{L}(?![\\p{L}']))";

    private static final Pattern AFTER_OPERAND = Pattern.compile(LEFT + " ?\\z");
    private static final Pattern AFTER_BASE = Pattern.compile("(?:[\\d)}]|(?<![\\p{L}'])\\p{L}{1,2}|\\d\\p{L})\\z");
    private static final Pattern IN_NAME = Pattern.compile("(?:\\p{Lu}\\p{L}*-?|\\b\\p{L}-)\\d[\\d.]*\\z");
    private static final Pattern AFTER_NUMBER = Pattern.compile("\\d ?\\z");
    private static final Pattern AFTER_WORD = Pattern.compile("[\\p{L}\\p{N})%*`\"] ?\\z");
    private static final Pattern AFTER_QUANTITY = Pattern.compile(
            "(?:[\\d½¼¾](?:[%°℃℉]| ?\\p{Sc}|°?\\p{L}{1,3}| (?i:[ap]\\.?m\\.?))?|\\b(?:noon|Mon|Tues?|Wed|Thu(?:rs?)?|Fri|Sat|Sun|\\p{Lu}\\p{Ll}+day)\\.?)(?: ?|\\*\\*|[\"″′'])\\z");
    private static final Pattern QUANTITY = Pattern.compile(
            "(?: ?|\\*\\*)(?:[$€£¥'‘]?\\.?\\d|(?:present|noon|midnight|Tues?|Wed|Thu(?:rs?)?|Fri|Sat|Sun|\\p{Lu}\\p{Ll}+day)\\b|(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)\\p{L}*+\\.? \\d)");
    private static final Pattern AFTER_LABEL = Pattern.compile(
            "(?i)(?:\\b(?:step|day|week|option|part|phase|level|chapter|item) \\d+|\\p{L}day|\\b(?:mon|tue|wed|thu|fri)) \\z");
    /** {@link Money} has taken the number after this already, if the two make a range. */
    private static final Pattern AFTER_PRICE = Pattern.compile("\\p{Sc}\\d[\\d.,]* \\z");

    private static final Pattern BARE_NUMBER_NEXT = Pattern.compile(" \\d");
    private static final Pattern NUMBER_NEXT = Pattern.compile(" ?[$€£]?\\d");
    private static final Pattern IN_SUM =
            Pattern.compile("(?:[=+×÷^(]|\\d ?\\*|(?i:what is|what's|calculate|compute)) ?[\\w.,$²³)]+ ?\\z");
    private static final Pattern SUM_GOES_ON =
            Pattern.compile(" ?[\\w.,$²³()]++(?: ?- ?[\\w.]++)*+(?: ?[=+×÷^]| \\* | equals)");
    private static final Pattern EQUALS_NEXT = Pattern.compile("[\\d .,x×+*/-]*+(?:=|is\\b|equals)");
    /** The tail of a number such as "978-0" counts up to nothing. */
    private static final Pattern AFTER_LONG_NUMBER =
            Pattern.compile("(?<![\\d.,$])\\d{3}\\z|\\d-\\d+\\z|\\p{L}\\d+\\z");

    private static final Pattern SHORT_NUMBER = Pattern.compile("\\d\\d?(?![\\d,.:]\\d|[\\d:]|\\p{L})");

    static final List<Rule> RULES = List.of(
            Rule.when("[-–](?= ?" + RIGHT + ")", Signs::isMinus, match -> infix(match, "minus")),
            Rule.when("[-–]", Signs::isRange, match -> infix(match, "to")),
            Rule.when("[x×](?= ?\\d)", match -> match.follows(AFTER_NUMBER), Signs::timesOrBy),
            Rule.of(
                    "(?<first>\\d{1,4})(?<by>x)(?<second>\\d{1,4})(?:(?<again>x)(?<third>\\d{1,4}))?" + END,
                    Signs::size),
            between("(?<=\\d)\\*(?=[\\d(])|(?<= )[*·](?= " + RIGHT + ")", AFTER_OPERAND, "times"),
            between("(?<= )/(?= [\\d(])", AFTER_OPERAND, "divided by"),
            between("(?<=\\d):(?=\\d)", AFTER_NUMBER, "to"),
            between("(?:→|⇒|-{1,2}>|=>)(?= ?\\S)", AFTER_WORD, "to"),
            Rule.of(
                    Syntax.anyOf(OPERATORS.keySet()) + "(?<![a-z](?=[a-z]))",
                    match -> match.say(OPERATORS.getOrDefault(match.written(), ""))),
            Rule.of(
                    "(?<!=)={1,3}+(?!=)(?= ?[^\\s=])",
                    match -> match.say("equals").tieToNext()),
            Rule.saying("(?<!\\+)\\+\\+(?!\\+)", "plus plus"),
            Rule.saying("(?<!\\+)\\+(?!\\+)", "plus"),
            Rule.saying("<(?= ?[-–$€£]?\\d)|(?<= )<(?= )", "less than"),
            Rule.saying("(?<![-=>])>(?= ?[-–$€£]?\\d)|(?<=\\b\\p{L} )>(?= " + RIGHT + ")", "greater than"),
            Rule.saying("(?<!~)~(?= ?[$€£]?\\d)", "about"),
            Rule.saying("(?<![#&\\p{L}])#(?=\\d)", "number"),
            Rule.saying("@", "at"),
            Rule.saying("(?<=\\p{L})/(?=\\p{L})|(?<=\\p{L} )/(?= \\p{L})", "slash"),
            power("(?:²|\\^2|\\^\\{2\\})(?![\\d⁰-⁹¹²³]|\\.\\d)", "squared"),
            power("(?:³|\\^3|\\^\\{3\\})(?![\\d⁰-⁹¹²³]|\\.\\d)", "cubed"),
            power("\\^(?=[-–{(\\p{L}\\d])", "to the power of"),
            Rule.when(
                    "⁻?[⁰⁴-⁹¹²³]++",
                    match -> match.follows(AFTER_BASE),
                    match -> match.say("to the power of " + small(match))),
            // After a word, a raised number marks a footnote.
            Rule.saying("[⁰⁴-⁹¹²³]++", ""),
            Rule.of("[₀-₉]++", match -> match.say(small(match))),
            Rule.silent("\\\\(?:d?frac|text(?:bf)?|math(?:rm|bf)|boxed|left|right|quad)" + END
                    + "|\\\\[()\\[\\],;]|\\$\\$++" + "|\\$(?=[\\\\a-z])|(?<=[\\p{L}\\d})%])\\$"),
            Rule.saying("\\}\\{", "over"));

    private Signs() {}

    private static Rule between(String sign, Pattern before, String words) {
        return Rule.when(sign, match -> match.follows(before), match -> infix(match, words));
    }

    private static Rule power(String sign, String words) {
        return between(sign, AFTER_BASE, words);
    }

    private static void infix(Match match, String words) {
        match.say(words).tieToBoth();
    }

    /** A dash is a minus only in a sum, which another operator or a question gives away. */
    private static boolean isMinus(Match match) {
        return match.follows(AFTER_OPERAND) && (match.follows(IN_SUM) || match.precedes(SUM_GOES_ON));
    }

    private static boolean isRange(Match match) {
        return match.follows(AFTER_QUANTITY)
                && !match.follows(IN_NAME)
                && match.precedes(QUANTITY)
                && !(match.follows(AFTER_LABEL) && match.precedes(NUMBER_NEXT))
                && !(match.follows(AFTER_PRICE) && match.precedes(BARE_NUMBER_NEXT))
                && !(match.follows(AFTER_LONG_NUMBER) && match.precedes(SHORT_NUMBER));
    }

    private static void timesOrBy(Match match) {
        infix(
                match,
                match.written().equals("×") || match.follows(IN_SUM) || match.precedes(EQUALS_NEXT) ? "times" : "by");
    }

    private static void size(Match match) {
        String by = match.precedes(EQUALS_NEXT) ? "times" : "by";
        match.say("first", Spelling::cardinal).say("by", by).say("second", Spelling::cardinal);
        match.say("again", by).say("third", Spelling::cardinal);
    }

    /** Reads raised or lowered digits. */
    private static String small(Match match) {
        return Spelling.amount(
                Normalizer.normalize(match.written(), Normalizer.Form.NFKC).replace('−', '-'));
    }
}
