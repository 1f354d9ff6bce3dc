package dev.antiphon.talker.reading;

import static dev.antiphon.talker.reading.Syntax.AMOUNT;
import static dev.antiphon.talker.reading.Syntax.DECIMAL;
import static dev.antiphon.talker.reading.Syntax.END;
import static dev.antiphon.talker.reading.Syntax.SCALE;
import static dev.antiphon.talker.reading.Syntax.SPACE;
import static dev.antiphon.talker.reading.Syntax.STOP;

import java.util.List;
import java.util.regex.Pattern;

/** Numbers with units. */
final class Measures {
    private static final String PER = "(?<per>/(?:" + Units.PATTERN + "(?:\\^?2|²)?|[a-z]{3,}+|d))" + END;

    private static final Pattern ARTICLE = Syntax.after("a|an");
    private static final Pattern NOUN = Pattern.compile(" (?!(?:and|or|to|of|in|per)\\b)[a-z]");
    private static final Pattern AFTER_INCHES =
            Pattern.compile(" ?[x×] ?\\d|\\)| (?:long|wide|tall|high|deep|thick)\\b");
    private static final Pattern BY = Pattern.compile(" ?[x×]");
    private static final Pattern NAME = Pattern.compile("\\.? \\p{Lu}|['-]\\p{L}");
    private static final Pattern MODEL = Pattern.compile("\\p{L}-\\z");
    private static final Pattern CROWD =
            Pattern.compile(" (?:people|users|views|followers|subscribers|copies|downloads)\\b");
    private static final Pattern HOURS = Pattern.compile("\\dh ?\\z");
    private static final Pattern OPEN_QUOTE = Pattern.compile("(?:^|\\s)[\"“][^\"”]*\\z");

    static final List<Rule> RULES = List.of(
            Rule.when(
                    "(?<amount>" + DECIMAL + ")(?<scale>[mM])" + END,
                    match -> match.precedes(CROWD),
                    match -> match.say("amount", Spelling::multiplier).say("scale", "million")),
            Rule.of(
                    "(?<amount>(?:" + Syntax.MINUS + ")?\\d(?:\\.\\d++)?)(?<e>[eE]\\+?)(?<power>[-–]?\\d\\d?)" + END
                            + "(?!-)",
                    match -> match.say("amount", Spelling::amount)
                            .say("e", "times ten to the power of")
                            .say("power", Spelling::amount)),
            Rule.of(
                    "(?<feet>\\d)['′] ?(?<inches>1[01]|\\d)(?![\\d,]\\d|\\d)(?:[\"″”]|'')?" + END,
                    match -> match.say("feet", feet -> Spelling.cardinal(feet) + " foot")
                            .say("inches", Spelling::cardinal)),
            Rule.when(
                    "(?<amount>" + AMOUNT + ")(?<unit>[\"″”])(?= [a-zx×]|[x×]\\d)",
                    match -> !match.follows(OPEN_QUOTE) && match.get("amount").length() < 6,
                    match -> match.say("amount", Spelling::amount)
                            .say("unit", Units.name("in", match.precedes(AFTER_INCHES) && !match.precedes(BY)))),
            Rule.of(
                    "(?<hours>\\d\\d?)(?<h>h)(?<minutes>[0-5]?\\d)(?<m>m|min)?" + END,
                    match -> match.say("hours", Spelling::cardinal)
                            .say("h", Units.name("h", match.number("hours") != 1))
                            .say("minutes", Spelling::cardinal)
                            .say("m", Units.name("min", match.number("minutes") != 1))),
            Rule.of(
                    "(?<above>\\d{2,3})(?<over>/)(?<amount>\\d{2,3}) ?(?<unit>mmHg)",
                    match -> read(match.say("above", Spelling::inPairs).say("over", "over"))),
            Rule.when(
                    "(?:(?<first>" + DECIMAL + ")(?<to>[-–]| – | ?[x×] ?)(?!\\d++/))?(?<amount>" + AMOUNT + ")(?:"
                            + SPACE
                            + "(?<scale>" + SCALE + "))?(?<joint>" + SPACE + "|-)?(?<unit>" + Units.PATTERN + ")"
                            + "(?:(?<=[%°])|" + END + ")(?:" + PER + ")?(?:(?<=[a-z]{2})" + STOP + ")?",
                    Measures::isMeasure,
                    Measures::read),
            Rule.when(
                    "(?<amount>" + DECIMAL + ")" + PER,
                    match -> match.get("per").length() > 2 || match.get("per").matches("/[shd]"),
                    match -> match.say("amount", Spelling::amount).say("per", Measures::per)),
            Rule.of(
                    "(?<unit>km|m|mg|kg|g|[KMG]B|mmol|ft)(?<per>/(?:h|s|dL|L|kg|mol))" + END,
                    match -> match.say("unit", unit -> Units.name(unit, true)).say("per", Measures::per)),
            Rule.of(
                    "(?:°[CF]|℃|℉|km|kg|lbs|mph|kWh|[ck]?m[²³])" + END,
                    match -> match.say(Units.name(match.written(), true))));

    private Measures() {}

    /** Some units are also words or initials: "5 in a row", "12 N Main", "3 V-necks". */
    private static boolean isMeasure(Match match) {
        String unit = match.get("unit");
        if (match.get("amount").matches("0\\d+") || (unit.equals("s") && match.follows(MODEL))) {
            return false;
        }
        if (unit.equals("in") && match.has("joint")) {
            return match.written().endsWith(".") || match.precedes(AFTER_INCHES);
        }
        boolean letter = unit.length() == 1 && Character.isLetter(unit.charAt(0));
        if (letter && match.get("joint").equals("-")) {
            return unit.equals("m") || unit.equals("g");
        }
        return !letter || !match.has("joint") || Character.isLowerCase(unit.charAt(0)) || !match.precedes(NAME);
    }

    private static void read(Match match) {
        String amount = match.get("amount");
        String unit = match.get("unit").equals("m") && match.follows(HOURS) ? "min" : match.get("unit");
        boolean describes = match.get("joint").equals("-") || (match.follows(ARTICLE) && match.precedes(NOUN));
        boolean part = Spelling.withSlash(amount).matches("\\d/\\d+") && !unit.equals("%");
        boolean one = amount.matches("[-–]?1") && !match.has("scale") && !match.has("first");
        String name = Units.name(unit, !(one || part || describes));
        String article = name.matches("[aeiou].*|hour") ? "of an " : "of a ";
        match.say("first", Spelling::amount)
                .say("to", to -> to.matches(".?[x×].?") ? "by" : "to")
                .say("amount", match.has("scale") ? Spelling.multiplier(amount) : Spelling.amount(amount))
                .say("unit", part && !describes ? article + name : name)
                .say("per", Measures::per);
    }

    private static String per(String slashed) {
        return Units.per(slashed.substring(1));
    }
}
