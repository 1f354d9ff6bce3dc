package dev.antiphon.talker.reading;

import static dev.antiphon.talker.reading.Syntax.END;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Addresses of sites and mail, paths, and names of files. */
final class WebAddresses {
    private static final Map<String, String> SIGNS = Syntax.table("""
            .=dot; /=slash; :=colon; -=dash; _=underscore; @=at; ?=question mark; ==equals; &=and; #=hash; %=percent
            +=plus; ~=tilde; \\=backslash; jpg=jpeg
            """);

    private static final String LABEL = "[\\p{L}\\d][\\p{L}\\d_-]*+";
    /** It leaves the sentence its punctuation. */
    private static final String PATH = "[\\p{L}\\d./:_@?=&#%+~-]*[\\p{L}\\d/]";

    private static final Pattern PART = Pattern.compile("\\p{L}+|.");
    /** What espeak-ng would try to say as a word, though people spell it. */
    private static final Pattern SPELLED =
            Pattern.compile("[^aeiouy]{2,5}|api|url|faq|edu|usr|io|ai|uk|us|eu|de|ca|au|py|id");

    static final List<Rule> RULES = List.of(
            Rule.of("[a-zA-Z]{2,8}://" + PATH + "|localhost:\\d" + PATH, WebAddresses::read),
            Rule.of(
                    "[\\p{L}\\d][\\p{L}\\d._%+&-]*+@" + LABEL + "(?:\\." + LABEL + ")++(?:/" + PATH + ")?",
                    WebAddresses::read),
            Rule.when(
                    "(?:" + LABEL + "\\.)+(?:[a-z][a-z\\d]{1,11}|COM|ORG|NET)" + END + "(?::\\d++)?(?:/" + PATH + ")?",
                    // "3.5mm", "5p.m.est" and "No.one" only look like names.
                    match -> !match.written().matches("(?s)[^.]*\\d\\.\\d.*|\\d*[aApP]\\.[mM]\\..*|\\d+\\.\\p{L}{5,}"),
                    WebAddresses::read),
            Rule.of(
                    "(?<![^\\s`(\"'])(?:(?:~|\\.\\.?)?/\\.?\\p{L}[\\w.-]*+/" + PATH + "|[A-Z]:\\\\[\\w.\\\\-]*\\w)",
                    WebAddresses::read),
            Rule.of("(?<![^\\s`(\"'*])\\.(?:[a-z][a-z\\d]{1,11}|NET)" + END, WebAddresses::read));

    private WebAddresses() {}

    private static void read(Match match) {
        String address = match.written().replaceFirst("/$", "");
        match.say(
                PART.matcher(address).results().map(part -> part(part.group())).collect(Collectors.joining(" ")));
    }

    private static String part(String text) {
        if (SIGNS.containsKey(text)) {
            return SIGNS.getOrDefault(text, text);
        }
        if (text.length() == 1) {
            return Spelling.characters(text);
        }
        return SPELLED.matcher(text).matches() ? text.toUpperCase(Locale.ROOT) : text;
    }
}
