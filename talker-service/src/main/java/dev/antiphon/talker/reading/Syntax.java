package dev.antiphon.talker.reading;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The parts that the English rules' patterns and tables are made of. */
final class Syntax {
    /** A space, where emphasis may also begin or end, as in {@code **5** kg}. */
    static final String SPACE = "(?:\\*{0,2} \\*{0,2})";

    static final String END = "(?![\\p{L}\\p{N}])";
    /** The end of a number that does not go on as a decimal, a time or a longer one. */
    static final String NUMBER_END = END + "(?![.,:/]\\d)";
    /** An abbreviation's full stop, if the sentence plainly goes on after it. */
    static final String STOP = "(?:\\.(?=[,;:?!]|\\)? [a-z(&–-]|[-–])|(?<=ft|lbs?|hrs?|Hwy)\\.(?= \\d))?";

    /** A dash that touches what comes before it is none, as in {@code 5€-10€} or {@code **5**-10}. */
    static final String MINUS = "(?=[-–])(?<![\\p{L}\\p{N}%°℃℉).–-])(?<!\\d ?\\p{Sc})(?<!\\d[\"″′'])"
            + "(?<!\\*\\*[^*]{0,20}[\\p{L}\\p{N}%\\p{Sc}]\\*\\*)[-–]";

    static final String INTEGER = "(?:[1-9]\\d{0,2}(?:,\\d\\d)*(?:,\\d{3})++(?!\\d)|\\d++)";
    static final String DECIMAL = "(?:" + INTEGER + "(?:\\.\\d++)?+|(?<![\\p{L}\\p{N}.)])\\.\\d++)";
    static final String FRACTION =
            "(?:(?<!\\d/)(?:\\d{1,3}[ -])?\\d{1,5}+/[1-9]\\d{0,4}+(?![/.,]?\\d)|(?:\\d{1,3} ?)?[¼-¾⅐-⅞])";
    /** What {@link Spelling#amount} reads. */
    static final String AMOUNT = "(?:" + MINUS + ")?(?:" + FRACTION + "|" + DECIMAL + ")";

    static final String SCALE = "(?i:thousand|million|billion|trillion)" + END;
    static final String ORDINAL_SUFFIX = "(?i:st|nd|rd|th)";
    static final String DASH = "(?:[-–]| [-–] )";

    private Syntax() {}

    /** For {@link Match#follows}: one of {@code words}, in any case, and a space. */
    static Pattern after(String words) {
        return Pattern.compile("(?i)\\b(?:" + words + ")" + SPACE + "\\z");
    }

    /** Matches the longest of {@code texts} that it can. */
    static String anyOf(Collection<String> texts) {
        return texts.stream()
                .sorted(Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()))
                .map(Pattern::quote)
                .collect(Collectors.joining("|", "(?:", ")"));
    }

    /** Reads entries such as {@code lb|lbs=pound}, which semicolons or lines divide. */
    static Map<String, String> table(String entries) {
        Map<String, String> table = new HashMap<>();
        for (String entry : entries.strip().split("; |\\n", -1)) {
            int equals = entry.lastIndexOf('=');
            for (String key : entry.substring(0, equals).split("\\|", -1)) {
                table.put(key, entry.substring(equals + 1));
            }
        }
        return Map.copyOf(table);
    }
}
