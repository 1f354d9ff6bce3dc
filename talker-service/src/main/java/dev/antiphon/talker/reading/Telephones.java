package dev.antiphon.talker.reading;

import static dev.antiphon.talker.reading.Syntax.END;

import java.util.List;
import java.util.regex.Pattern;

/** Telephone numbers, and others that are said digit by digit with a breath between groups. */
final class Telephones {
    private static final String LAST = END + "(?![-.,]\\d)";
    private static final String AREA = "(?:\\(\\d{3}\\)[-. ]?|\\d{3}[-. ])";

    private static final Pattern GROUP = Pattern.compile("\\+?\\d+(?:\\)?[-. (]+(?=.))?|[A-Z]{2,}|[A-Z]");
    private static final Pattern OCTET = Pattern.compile("\\d+|[.:/]");
    private static final Pattern CALL =
            Pattern.compile("(?i)\\b(?:call|dial|phone|tel|fax|number|text)\\b\\D{0,12}\\z");

    static final List<Rule> RULES = List.of(
            Rule.of("\\d{1,3}(?:\\.\\d{1,3}){3}(?:[:/]\\d{1,5})?" + LAST, Telephones::ipAddress),
            Rule.of(
                    "(?:\\+?1[-. ])?\\(?8\\d\\d\\)?[- ](?=[A-Z\\d-]{0,8}[A-Z]{2})[A-Z\\d]++(?:-[A-Z\\d]++)*+(?<=[A-Z\\d-]{7})"
                            + END,
                    Telephones::read),
            Rule.when(
                    "\\+\\d{1,15}+(?:[-. ]?\\(\\d{1,4}\\)[-. ]?\\d{1,8}+)?(?:[-. ]\\d{1,8}+){0,5}" + LAST,
                    match -> digits(match) >= 8,
                    Telephones::read),
            Rule.when(
                    "(?:1[-. ]?)?" + AREA + "\\d{3}[-. ]\\d{4}(?:-\\d{1,5})?" + LAST + "|\\d{4}(?: \\d{4}){3}" + LAST
                            + "|(?:0\\d{1,4}|\\(0\\d{1,4}\\))(?: \\d{2,8}){1,4}" + LAST,
                    match -> digits(match) >= 9,
                    Telephones::read),
            Rule.when("\\d++(?:-\\d++){2,}+" + END, match -> digits(match) >= 7, Telephones::read),
            // "100-1500" is a range, and "555-0142" is not.
            Rule.when(
                    "\\d{3}-\\d{4}" + LAST,
                    match -> match.follows(CALL) || !match.written().matches("..[05]-[1-9]..0"),
                    Telephones::read));

    private Telephones() {}

    private static long digits(Match match) {
        return match.written().chars().filter(Character::isDigit).count();
    }

    private static void read(Match match) {
        match.sayEach(GROUP, group -> {
            String digits = group.replaceAll("\\D", "");
            if (digits.isEmpty()) {
                return group.length() == 1 ? Spelling.characters(group) : group;
            }
            return (group.startsWith("+") ? "plus " : "")
                    + (digits.matches("[89]00") ? Spelling.cardinal(digits) : Spelling.characters(digits))
                    + (group.endsWith(digits) ? "" : ",");
        });
    }

    private static void ipAddress(Match match) {
        match.sayEach(OCTET, part -> switch (part) {
            case "." -> "dot";
            case ":" -> "port";
            case "/" -> "slash";
            default -> Spelling.characters(part);
        });
    }
}
