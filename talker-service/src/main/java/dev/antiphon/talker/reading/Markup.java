package dev.antiphon.talker.reading;

import java.util.List;
import java.util.regex.Pattern;

/**
 * The Markdown and HTML that hold letters or punctuation which nobody would read out. Lone marks, such as those of
 * emphasis and headings, are silent anyway: see {@link Characters}. These rules hold in every language.
 */
final class Markup {
    private static final Pattern LINE_START = Pattern.compile("(?:^|\\n)[ \\t>]*\\z");
    private static final Pattern BULLET = Pattern.compile("[-*+] +\\z");

    private static final String INDICES = "(?:\\[\\d+\\])*+";
    private static final Pattern AFTER_NAME = Pattern.compile("\\p{L}" + INDICES + "\\z");
    private static final Pattern AFTER_CODE =
            Pattern.compile("(?:(?:[`_]|\\w\\.)\\w+|(?<![\\p{L}'])\\p{L}|\\[0\\])" + INDICES + "\\z");
    private static final Pattern CLAUSE_END = Pattern.compile(INDICES + "(?:[.,;:!?](?!\\S)|[\\r\\n]|\\z)");

    private static final String ATTRIBUTES = "(?: +[\\w:-]++=(?:\"[^\"\\n]*+\"|'[^'\\n]*+'|[\\w-]++))*+ ?/?>";
    private static final String BLOCKS = "br|p|div|li|ul|ol|tr|table|h[1-6]|hr|pre|blockquote|details|summary";
    /** With SSML's, whose tags are dropped and never obeyed. */
    private static final String SPANS = "a|b|i|u|s|em|strong|span|code|kbd|mark|small|sub|sup|td|th|img"
            + "|speak|break|prosody|emphasis|say-as|phoneme|voice|audio|lang";

    static final List<Rule> RULES = List.of(
            // A link's target, and the mark of an image or a footnote.
            Rule.silent("\\]\\((?:[^\\s()]|\\([^\\s()]*+\\))++(?: \"[^\"\\n]*+\")?\\)"),
            Rule.silent("(?<![\\p{L}\\p{N}])!(?=\\[)|\\[\\^\\w{1,20}\\]:?"),
            Rule.when("(?<=[\\p{L}.,!?\\]])\\[[1-9]\\d{0,2}\\](?!\\()", match -> !isIndex(match), Markup::drop),
            Rule.when("\\[[ xX]\\](?= )", match -> match.follows(BULLET), Markup::drop),
            // A code fence with the name of its language, and a quotation's mark.
            Rule.when(
                    "(?:```++|~~~++)[\\w+#-]*+(?= *+(?:[\\r\\n]|\\z))|>++(?!\\d)",
                    match -> match.follows(LINE_START),
                    Markup::drop),
            Rule.when("\\+(?= )", match -> match.follows(LINE_START), match -> match.silence('•')),
            // The row under a table's head.
            Rule.silent("(?<![\\p{L}\\p{N}]):-{2,}+:?|-{2,}+:"),
            Rule.of("</?(?i:" + BLOCKS + ")" + ATTRIBUTES, match -> match.silence('\n')),
            Rule.silent("</?(?i:" + SPANS + ")" + ATTRIBUTES + "|&nbsp;|&quot;"),
            // Faces made of punctuation.
            Rule.silent("(?<!\\S)(?:[:;]-?[()DP]|<3(?= *+(?:[\\r\\n!]|\\z)))(?![\\p{L}\\p{N}])"));

    private Markup() {}

    /** A footnote's mark stands at the end of a clause, and after a plain word. */
    private static boolean isIndex(Match match) {
        return match.follows(AFTER_CODE) || (match.follows(AFTER_NAME) && !match.precedes(CLAUSE_END));
    }

    private static void drop(Match match) {
        match.silence(' ');
    }
}
