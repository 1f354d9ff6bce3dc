package dev.antiphon.talker.reading;

import com.ibm.icu.lang.UScript;
import com.ibm.icu.util.ULocale;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** The rules and the scripts of one voice's language. Immutable, and slow to make the first time. */
public final class Language {
    private final String voice;
    private final boolean english;
    private final Rules rules;
    private final Set<Integer> scripts = new HashSet<>();

    /** {@code code} is as in {@code en_US} or {@code de}. {@code voice} is the name that errors give. */
    public Language(String code, String voice) {
        this.voice = voice;
        Locale locale = Locale.forLanguageTag(code.replace('_', '-'));
        english = locale.getLanguage().equals("en");
        rules = new Rules(english ? englishRules(Set.of("", "US").contains(locale.getCountry())) : Markup.RULES);
        // espeak-ng reads Latin words in every language.
        scripts.addAll(List.of(UScript.LATIN, UScript.COMMON, UScript.INHERITED));
        int[] own = english ? null : UScript.getCode(ULocale.forLocale(locale));
        if (own != null) {
            Arrays.stream(own).forEach(scripts::add);
        }
    }

    /** The more particular kinds come first: a date would also pass for a fraction, and a time for a ratio. */
    private static List<Rule> englishRules(boolean monthFirst) {
        return Stream.of(
                        Markup.RULES,
                        WebAddresses.RULES,
                        Dates.rules(monthFirst),
                        Times.RULES,
                        Formulas.RULES,
                        Money.RULES,
                        Telephones.RULES,
                        Streets.RULES,
                        Measures.RULES,
                        Abbreviations.RULES,
                        RomanNumerals.RULES,
                        Codes.RULES,
                        Numbers.RULES,
                        Signs.RULES,
                        Codes.NAMES)
                .flatMap(List::stream)
                .toList();
    }

    Rules rules() {
        return rules;
    }

    String voice() {
        return voice;
    }

    boolean isEnglish() {
        return english;
    }

    boolean isWrittenIn(int script) {
        return scripts.contains(script);
    }
}
