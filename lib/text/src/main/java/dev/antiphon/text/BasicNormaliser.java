package dev.antiphon.text;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Drops case, punctuation and symbols. Combining marks stay, since many scripts write their vowels with them. */
final class BasicNormaliser {
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{N}\\p{M}]*");
    private static final Pattern CHARACTER = Pattern.compile("[\\p{L}\\p{N}]\\p{M}*");
    private static final Pattern INVISIBLE = Pattern.compile("\\p{Cf}");

    private BasicNormaliser() {}

    static List<String> words(String text) {
        return find(WORD, text);
    }

    static List<String> characters(String text) {
        return find(CHARACTER, text);
    }

    private static List<String> find(Pattern unit, String text) {
        String visible = INVISIBLE.matcher(text).replaceAll("");
        String folded = Normalizer.normalize(visible, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
        return unit.matcher(folded).results().map(MatchResult::group).toList();
    }
}
