package dev.antiphon.talker.reading;

import static dev.antiphon.talker.reading.Syntax.END;

import java.util.List;
import java.util.regex.Pattern;

/** Letters mixed with digits: codes, which are said character by character, and names such as "MP3" or "COVID-19". */
final class Codes {
    private static final String GROUPS = "[A-Za-z\\d]++(?:[-_][A-Za-z\\d]++)*+" + END;

    /** What names seldom have: a leading zero, five digits, many changes, or capitals before three odd digits. */
    private static final Pattern SIGN_OF_CODE = Pattern.compile(
            "(?<!\\d)0\\d|\\d{5}|(?:\\d+[A-Za-z]+){2}|[A-Za-z]\\d+[A-Za-z]+\\d"
                    + "|[A-Z]{2}-?(?!\\d\\d?00(?!\\d))\\d{3}|[A-Z]-\\d{4}|\\d{3}-?[A-Z]{2}|[A-Z]\\d[A-Z]?-[A-Z\\d]*\\d");
    /** "10000-word" and "2000-01" hold no code. */
    private static final Pattern NUMBER_AND_WORDS =
            Pattern.compile("[\\d_-]+(?:(?i:st|nd|rd|th)|x[\\dx]+)?(?:-[a-z]{3,})*|[a-z]{3,}-[1-9]\\d{0,3}s?");

    private static final Pattern GROUP = Pattern.compile("[A-Za-z\\d]+[-_]?");
    private static final Pattern WORD =
            Pattern.compile("(?=.*[aeiou])[A-Za-z][a-z]{3,}|(?=.*[AEIOU].*[AEIOU])[A-Z]{5,}");
    private static final Pattern RUN = Pattern.compile("\\d+(?:\\.\\d+)?|\\p{L}+");
    private static final Pattern LABEL = Pattern.compile(
            "(?i)\\b(?:code|id|reference|ref\\.?|number|plate|password|serial|pnr|otp|coupon)(?: is|:)? [*`\"]*\\z");

    static final List<Rule> RULES = List.of(
            Rule.when("(?=[A-Za-z_-]*+\\d)" + GROUPS, Codes::isCode, match -> match.sayEach(GROUP, Codes::group)),
            Rule.when(
                    "[A-Z]{4,8}" + END,
                    match -> match.follows(LABEL)
                            && !WORD.matcher(match.written()).matches(),
                    match -> match.say(Spelling.characters(match.written()))));

    /** Takes whatever has a digit and no other rule has read. */
    static final List<Rule> NAMES = List.of(Rule.of(
            "(?=\\p{L}*+\\d)[\\p{L}\\d]++(?:(?<=\\d)\\.\\d++\\p{L}*+)?", match -> match.sayEach(RUN, Codes::run)));

    private Codes() {}

    private static boolean isCode(Match match) {
        String written = match.written();
        return !NUMBER_AND_WORDS.matcher(written).matches()
                && (SIGN_OF_CODE.matcher(written).find() || match.follows(LABEL));
    }

    private static String group(String group) {
        String bare = group.replaceAll("[-_]", "");
        return (WORD.matcher(bare).matches() ? bare : Spelling.characters(bare)) + (bare.equals(group) ? "" : ",");
    }

    private static String run(String run) {
        if (Character.isDigit(run.charAt(0))) {
            return run.contains(".") ? Spelling.amount(run) : Spelling.inPairs(run);
        }
        return run.equalsIgnoreCase("a") ? Spelling.characters(run) : run;
    }
}
