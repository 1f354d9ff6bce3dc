package dev.antiphon.eval.data;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a list of strings and numbers as Python writes it. */
final class PythonList {
    private static final Pattern LIST = Pattern.compile("\\[\\s*(?:\\[(.*)]|(.*))\\s*]", Pattern.DOTALL);
    private static final Pattern ELEMENT = Pattern.compile(
            "\\G\\s*(?:'((?:[^'\\\\]++|\\\\.)*+)'|\"((?:[^\"\\\\]++|\\\\.)*+)\"|(-?\\d[\\d.e+-]*))\\s*(?:,\\s*|\\z)",
            Pattern.DOTALL);
    private static final Pattern ESCAPE = Pattern.compile(
            "\\\\(x\\p{XDigit}{2}|u\\p{XDigit}{4}|U00(?:0\\p{XDigit}|10)\\p{XDigit}{4}|[0-7]{1,3}|[abfnrtv'\"\\\\])");

    private PythonList() {}

    /** Empty if it is no such list. A list that holds only another stands for that one. */
    static Optional<List<String>> parse(String text) {
        Matcher list = LIST.matcher(text);
        if (!list.matches()) {
            return Optional.empty();
        }
        String inside = matchedGroup(list).strip();
        List<String> elements = new ArrayList<>();
        int end = 0;
        for (Matcher element = ELEMENT.matcher(inside); element.find(); end = element.end()) {
            elements.add(ESCAPE.matcher(matchedGroup(element))
                    .replaceAll(escape -> Matcher.quoteReplacement(unescape(escape.group(1)))));
        }
        return end == inside.length() ? Optional.of(elements) : Optional.empty();
    }

    private static String matchedGroup(MatchResult alternatives) {
        int group = 1;
        while (alternatives.group(group) == null) {
            group++;
        }
        return alternatives.group(group);
    }

    /** A backslash before anything else stays, as in Python, and so LaTeX's {@code \sqrt} does. */
    private static String unescape(String code) {
        return switch (code.charAt(0)) {
            case 'x', 'u', 'U' -> Character.toString(Integer.parseInt(code.substring(1), 16));
            case 'a' -> "\7";
            case 'v' -> "\13";
            default -> ("\\" + code).translateEscapes();
        };
    }
}
