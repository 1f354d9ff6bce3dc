package dev.antiphon.talker.reading;

import static dev.antiphon.talker.reading.Syntax.DASH;
import static dev.antiphon.talker.reading.Syntax.END;
import static dev.antiphon.talker.reading.Syntax.NUMBER_END;
import static dev.antiphon.talker.reading.Syntax.ORDINAL_SUFFIX;
import static dev.antiphon.talker.reading.Syntax.SPACE;
import static dev.antiphon.talker.reading.Syntax.STOP;

import java.util.List;
import java.util.regex.Pattern;

/** Dates, decades, quarters and days of the week. */
final class Dates {
    private static final List<String> MONTHS = List.of(
            "January February March April May June July August September October November December".split(" ", -1));
    private static final List<String> WEEKDAYS =
            List.of("Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split(" ", -1));

    private static final String SHORT_MONTH = "(?i:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)";
    private static final String MONTH = "(?<month>(?i:" + String.join("|", MONTHS) + ")|" + SHORT_MONTH + ")(?!\\p{L})";
    /** Only an abbreviation's full stop can be inside a date. */
    private static final String MONTH_STOP = "(?:(?<=\\b" + SHORT_MONTH + "|\\d" + SHORT_MONTH + ")\\.)?";

    private static final String DAY = "(?:3[01]|[12]\\d|0?[1-9])";
    private static final String DAYS = "(?<day>" + DAY + ORDINAL_SUFFIX + "?)(?:(?<to>" + DASH + ")(?<last>" + DAY
            + ORDINAL_SUFFIX + "?)(?! ?(?i:[ap]\\.?m)\\b))?";
    private static final String YEAR = "(?<year>[12]\\d{3}|'\\d\\d)" + END + "(?![.,:]\\d)";
    private static final String WEEKDAY = "(?:Mon|Tues?|Wed|Thu(?:rs?)?|Fri|Sat|Sun)";

    private static final Pattern THE = Syntax.after("the");
    private static final Pattern BEFORE_DATE = Syntax.after(
            "on|due|dated|until|since|(?:expires|expired|expiry|exp|deadline):?|(?:mon|tues|wednes|thurs|fri|satur|sun)day,?");
    /** A fraction can follow these too. */
    private static final Pattern BEFORE_DATE_OR_FRACTION = Syntax.after(
            "(?<!(?:multiply|multiplied|divide|divided) (?:\\w{1,9} )?)by|before|after|from|through|thru|till|starting|ends");

    private static final Pattern USUAL_FRACTION = Pattern.compile("[1-9]/[2-9]|\\d+/1[06]|[157]/12|24/7|9/11");
    private static final Pattern ALSO_A_VERB = Pattern.compile("may|mar|march");
    private static final Pattern WORD_NEXT = Pattern.compile(" [a-z]");
    private static final Pattern BEFORE_DURATION =
            Syntax.after("for|after|every|took|takes|wait|within|about|under|of");
    private static final Pattern BEFORE_MONTH = Syntax.after("in|of|since|until|early|late|last|next");
    private static final Pattern NOT_AFTER_DATE = Pattern.compile(" (?:of|cups?|inch|miles?|tank|scale)\\b");
    private static final Pattern SHORT_WEEKDAY = Pattern.compile("\\b(?!Sun)" + WEEKDAY + "\\z");
    private static final Pattern NEAR_WEEKDAY = Pattern.compile(WEEKDAY + "\\.?(?: ?[-–/&] ?|, | to | and )\\z");
    private static final Pattern AFTER_WEEKDAY = Pattern.compile(
            "\\.?(?:,? (?:\\d|" + SHORT_MONTH + ")|(?: ?[-–/&] ?|, | to | and )" + WEEKDAY + END + "|: \\d)");

    private Dates() {}

    /** {@code monthFirst} settles {@code 10/06/2005}, where the numbers do not. */
    static List<Rule> rules(boolean monthFirst) {
        return List.of(
                Rule.when(
                        MONTH + MONTH_STOP + "(?:" + SPACE + "|-)" + DAYS + END + "(?![.:]\\d|%|,\\d{3}" + END + ")"
                                + "(?:(?:,?" + SPACE + "|[,-])" + YEAR + ")?",
                        match -> !isVerb(match),
                        match -> named(match, "", "")),
                Rule.when(
                        DAYS + "(?<of> of)?(?:" + SPACE + "|[-/])?" + MONTH + "(?:" + MONTH_STOP + "(?:,?" + SPACE
                                + "|[-/])?" + YEAR + "|-(?<short>\\d\\d)" + NUMBER_END + "|" + END + "(?! \\d\\d?" + END
                                + "(?![:.]\\d| ?[apAP]))" + STOP + ")",
                        // "5 may be" and "20 march on" are no dates.
                        match -> match.has("year") || !match.get("month").matches("may|mar|march|dec"),
                        match -> named(match, match.follows(THE) ? "" : "the ", match.has("of") ? "" : " of")),
                Rule.of(MONTH + MONTH_STOP + "(?:,?" + SPACE + "|-)" + YEAR, match -> named(match, "", "")),
                Rule.when(
                        "(?<month>Jan|Feb|Apr|Aug|Sept?|Oct|Nov|Dec)" + END + STOP,
                        match -> !match.get("month").equals("Jan") || match.follows(BEFORE_MONTH),
                        match -> named(match, "", "")),
                Rule.of(
                        "(?<year>[12]\\d{3})(?<mark>[-/.])(?<month>1[0-2]|0?[1-9])\\k<mark>(?<day>" + DAY + ")"
                                + "(?:(?<at>T)(?=\\d\\d:)|" + END + "(?![-/.]\\d))",
                        match -> match.say(monthAndDay(match.number("month"), match.get("day")) + " "
                                + year(match.get("year")) + (match.has("at") ? " at" : ""))),
                Rule.when(
                        "(?<first>" + DAY + ")(?<mark>[-/.])(?<second>" + DAY + ")\\k<mark>(?<year>[12]\\d{3}|\\d\\d)"
                                + END + "(?!\\k<mark>\\d)",
                        Dates::isNumericDate,
                        match -> numeric(match, monthFirst)),
                Rule.when(
                        "(?<first>" + DAY + ")(?<mark>/)(?<second>" + DAY + ")" + NUMBER_END,
                        Dates::isShortDate,
                        match -> numeric(match, monthFirst)),
                Rule.when(
                        "(?<!\\d/)(?<month>1[0-2]|0?[1-9])/(?<year>(?:19|20)\\d\\d)" + NUMBER_END,
                        // "1/2000" is a fraction.
                        match -> !match.written().matches("[1-9]/..00") || match.follows(BEFORE_DATE),
                        match -> match.say(MONTHS.get(match.number("month") - 1) + " " + year(match.get("year")))),
                Rule.when(
                        "(?:(?<![\\p{L}\\p{N}])['‘])?(?<decade>(?:[12]\\d\\d|[1-9])0)(?:'|(?<=1[89]\\d0|20[0-2]0) )?s"
                                + END,
                        match -> match.written().length() > 3 || !match.follows(BEFORE_DURATION),
                        match -> match.say(Spelling.plural(Spelling.inPairs(match.get("decade"))))),
                Rule.of(
                        "(?<quarter>[1-4])Q(?<year>(?:20)?\\d\\d)" + END,
                        match -> match.say((match.follows(THE) ? "" : "the ") + Spelling.ordinal(match.get("quarter"))
                                + " quarter of " + year(match.get("year")))),
                Rule.of(
                        "(?<year>[1-9]\\d{0,3}) ?(?<era>BCE?|AD|CE|B\\.C(?:\\.E)?|A\\.D)" + END + STOP,
                        match -> match.say("year", Spelling::inPairs).say("era", era -> era.replace(".", ""))),
                Rule.of("FY(?<year>(?:20)?\\d\\d)" + END, match -> match.say("year", Dates::year)),
                Rule.when(
                        WEEKDAY + END,
                        match -> !match.follows(THE) && (match.follows(NEAR_WEEKDAY) || match.precedes(AFTER_WEEKDAY)),
                        match -> match.say(inFull(WEEKDAYS, match.written()))),
                Rule.when(
                        "\\.(?=,? [\\dJFMASOND]|[-–])",
                        match -> match.follows(SHORT_WEEKDAY),
                        match -> match.silence(' ')));
    }

    /** {@code the} and {@code of} go around a day that comes before its month. */
    private static void named(Match match, String the, String of) {
        match.say("month", month -> inFull(MONTHS, month))
                .say("day", day -> the + day(day) + (match.has("last") ? "" : of))
                .say("to", "to")
                .say("last", last -> (of.isEmpty() ? "" : "the ") + day(last) + of)
                .say("year", Dates::year)
                .say("short", Dates::year);
    }

    /** As in "they march 20 miles". */
    private static boolean isVerb(Match match) {
        return ALSO_A_VERB.matcher(match.get("month")).matches()
                && match.get("day").matches("\\d+")
                && !match.has("year")
                && !match.follows(BEFORE_DATE)
                && match.precedes(WORD_NEXT);
    }

    /** Without a year, only a leading zero or the word before tells a date from a fraction. */
    private static boolean isShortDate(Match match) {
        String written = match.written();
        return isNumericDate(match)
                && (written.matches("0.*|.*/0.")
                        || match.follows(BEFORE_DATE)
                        || (match.follows(BEFORE_DATE_OR_FRACTION)
                                && !USUAL_FRACTION.matcher(written).matches()))
                && !match.precedes(NOT_AFTER_DATE);
    }

    /** "1.2.10" is more likely a version, and "10-12-14" a list. */
    private static boolean isNumericDate(Match match) {
        return Math.min(match.number("first"), match.number("second")) <= 12
                && (match.get("mark").equals("/")
                        || match.get("year").length() == 4
                        || (match.written().length() == 8
                                && (match.written().matches("0.*|...0.*") || match.follows(BEFORE_DATE))));
    }

    private static void numeric(Match match, boolean preferMonthFirst) {
        int first = match.number("first");
        int second = match.number("second");
        String date = second > 12 || (preferMonthFirst && first <= 12)
                ? monthAndDay(first, match.get("second"))
                : (match.follows(THE) ? "" : "the ") + day(match.get("first")) + " of " + MONTHS.get(second - 1);
        match.say(match.has("year") ? date + " " + year(match.get("year")) : date);
    }

    private static String monthAndDay(int month, String day) {
        return MONTHS.get(month - 1) + " " + day(day);
    }

    private static String day(String written) {
        return Spelling.ordinal(written.replaceAll("\\D", ""));
    }

    private static String year(String written) {
        return Spelling.inPairs(written.replace("'", ""));
    }

    private static String inFull(List<String> names, String written) {
        return names.stream()
                .filter(name -> name.regionMatches(true, 0, written, 0, 3))
                .findFirst()
                .orElseThrow();
    }
}
