package dev.antiphon.text;

import java.util.List;
import java.util.Locale;
import java.util.Map;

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
        return switch (language.toLowerCase(Locale.ROOT).replaceFirst("[-_].*", "")) {
            case "en" -> new EnglishNormaliser(spellings);
            case "zh", "yue", "ja", "th", "lo", "km", "my" -> BasicNormaliser::characters;
            default -> BasicNormaliser::words;
        };
    }
}
