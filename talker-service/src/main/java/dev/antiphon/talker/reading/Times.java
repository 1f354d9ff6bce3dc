package dev.antiphon.talker.reading;

import static dev.antiphon.talker.reading.Syntax.END;
import static dev.antiphon.talker.reading.Syntax.SPACE;
import static dev.antiphon.talker.reading.Syntax.STOP;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Times of day, and durations written like them. */
final class Times {
    private static final String HALF = "(?<half>(?i:[ap](?:\\. ?)?m))";
    private static final String ZONE =
            "(?<zone>(?i:[ecmp][sd]t|gmt|utc|bst|cet|[ecmp]\\.[sd]\\.t|g\\.m\\.t)|[ECMP]T|IST|JST|CEST|AEST|Z)" + END;
    /** What may follow the digits. The full stop of "p.m." can also end the sentence. */
    private static final String TAIL =
            "(?:(?:(?<=[mM])\\.)?" + SPACE + "?" + ZONE + ")?" + END + "(?:(?<=\\.[a-zA-Z])" + STOP + ")?";

    private static final Pattern RANGE_WITH_HALF =
            Pattern.compile(" ?(?:[-–]|to) ?\\d\\d?(?::\\d\\d)? ?(?i:[ap]\\.?m)");
    /** A word that leads to a time of day, or the end of a date. */
    private static final Pattern BEFORE_TIME = Pattern.compile("(?:(?i:\\b(?:at|until|till|since|before))" + SPACE
            + "|\\dT|(?:\\b(?:19|20)\\d\\d|\\d[-/]\\d\\d?[-/]\\d\\d?),? )\\z");

    private static final Pattern RATIO = Pattern.compile(" (?:ratio|scale|odds|split)\\b");

    static final List<Rule> RULES = List.of(
            Rule.of(
                    "(?<clock>(?<hour>\\d\\d?):(?<minute>[0-5]\\d)):(?<second>[0-5]\\d(?:\\.\\d{1,9})?)(?!:\\d)(?:"
                            + SPACE + "?" + HALF + ")?" + TAIL,
                    Times::withSeconds),
            Rule.of(
                    "(?<clock>(?<hour>2[0-3]|[01]?\\d)(?:[:.](?<minute>[0-5]\\d))?)" + SPACE + "?" + HALF + TAIL,
                    Times::clock),
            Rule.when(
                    "(?<clock>(?<hour>\\d\\d?):(?<minute>[0-5]\\d))(?![:.]\\d)" + TAIL + "(?<oclock> o'clock)?",
                    match -> !match.precedes(RATIO),
                    Times::clock));

    private Times() {}

    private static void clock(Match match) {
        int hour = match.number("hour");
        String words = Spelling.cardinal(match.get("hour"));
        if (match.has("minute") && match.number("minute") > 0) {
            words += " " + Spelling.pair(match.get("minute"));
        } else if (!match.has("half") && !match.has("oclock") && !match.precedes(RANGE_WITH_HALF)) {
            words = hour == 0 ? "midnight" : words + (hour <= 12 ? " o'clock" : " hundred");
        }
        sayTail(match.say("clock", words));
    }

    /** A duration, unless something marks it as a time of day. */
    private static void withSeconds(Match match) {
        if (match.has("half") || match.has("zone") || (match.number("hour") < 24 && match.follows(BEFORE_TIME))) {
            clock(match.say("second", second -> second.matches("[0.]+") ? "" : "and " + counted(second, "second")));
        } else {
            match.say("hour", hour -> counted(hour, "hour"))
                    .say("minute", minute -> counted(minute, "minute"))
                    .say("second", second -> "and " + counted(second, "second"));
        }
    }

    private static void sayTail(Match match) {
        match.say("half", Times::capitals).say("zone", zone -> zone.equals("Z") ? "UTC" : capitals(zone));
    }

    private static String capitals(String dotted) {
        return dotted.replaceAll("[. ]", "").toUpperCase(Locale.ROOT);
    }

    private static String counted(String digits, String unit) {
        String words = Spelling.amount(digits);
        return words + " " + unit + (words.equals("one") ? "" : "s");
    }
}
