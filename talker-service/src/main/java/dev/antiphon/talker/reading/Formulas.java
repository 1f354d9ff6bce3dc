package dev.antiphon.talker.reading;

import java.util.List;
import java.util.regex.Pattern;

/** Tells the dollar signs around a LaTeX formula from those of money. */
final class Formulas {
    /** One that begins with a number. It ends at the first word or full stop, so that a price is not held back. */
    private static final String NUMERIC = "[-(]?\\d(?:[-\\d +*/=<>^_()×]|[.,](?=\\d)|\\\\(?:[a-zA-Z]++|[%,;])"
            + "|\\{[^$\\n{}]*+\\}|[{}]|(?<! )[a-z]|[a-zA-Z](?![a-zA-Z]))*+";

    /** For {@link Match#follows}: a dollar sign that comes next would close a formula. */
    static final Pattern OPEN =
            Pattern.compile("(?:\\$[\\\\a-z][^$\\n]*|(?<![\\p{L}\\d])\\$(?:" + NUMERIC + "[.,]?)?)\\z");

    /** As in Pandoc, the closing sign has no space before it and no number after it. */
    static final List<Rule> RULES = List.of(Rule.silent("\\$(?=" + NUMERIC + "(?<! )\\$(?!\\.?\\d))"));

    private Formulas() {}
}
