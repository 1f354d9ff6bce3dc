package dev.antiphon.text;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Reduces text to the words that are scored, so that ways of writing the same speech compare equal. Thread-safe. */
@FunctionalInterface
public interface Normaliser {
    /** For languages written without spaces, each character is a word. */
    List<String> words(String text);

    /**
     * Whisper's normaliser for English, and a basic one for the rest.
     *
     * @param language an ISO 639-1 code; a region after it is ignored
     * @param spellings British to American, as in a Whisper model's {@code normalizer.json}; only English uses them
     */
    static Normaliser forLanguage(String language, Map<String, String> spellings) {
        if (countsCharacters(language)) {
            return BasicNormaliser::characters;
        }
        return code(language).equals("en") ? new EnglishNormaliser(spellings) : BasicNormaliser::words;
    }

    /** Whether the language's error rate is a CER. */
    static boolean countsCharacters(String language) {
        return Set.of("zh", "yue", "ja", "th", "lo", "km", "my").contains(code(language));
    }

    private static String code(String language) {
        return language.toLowerCase(Locale.ROOT).replaceFirst("[-_].*", "");
    }
}
