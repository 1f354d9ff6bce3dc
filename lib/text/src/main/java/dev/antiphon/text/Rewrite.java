package dev.antiphon.text;

import java.util.List;
import java.util.regex.Pattern;

/** One rule of a normaliser: every match of a pattern is replaced. */
record Rewrite(Pattern pattern, String replacement) {
    Rewrite(String regex, String replacement) {
        this(Pattern.compile(regex, Pattern.UNICODE_CHARACTER_CLASS), replacement);
    }

    static String inTurn(List<Rewrite> rules, String text) {
        String result = text;
        for (Rewrite rule : rules) {
            result = rule.pattern.matcher(result).replaceAll(rule.replacement);
        }
        return result;
    }
}
