package dev.antiphon.text;

import java.lang.Character.UnicodeScript;
import java.util.Optional;
import java.util.Set;

/** What a text's letters alone tell of its language. */
public final class Script {
    /** A syllable says about as much as this many letters of an alphabet. */
    private static final int LETTERS_A_SYLLABLE = 3;

    private Script() {}

    /** {@code zh}, {@code ja} or {@code ko} if most of the text is in their scripts. Others serve many languages. */
    public static Optional<String> language(String text) {
        long han = count(text, Set.of(UnicodeScript.HAN));
        long kana = count(text, Set.of(UnicodeScript.HIRAGANA, UnicodeScript.KATAKANA));
        long hangul = count(text, Set.of(UnicodeScript.HANGUL));
        long syllables = han + kana + hangul;
        if (syllables * LETTERS_A_SYLLABLE
                <= text.codePoints().filter(Character::isLetter).count() - syllables) {
            return Optional.empty();
        }
        if (hangul > han + kana) {
            return Optional.of("ko");
        }
        // Japanese is seldom less than a fifth kana, and Chinese may quote a few.
        return Optional.of(kana * 4 >= han ? "ja" : "zh");
    }

    private static long count(String text, Set<UnicodeScript> scripts) {
        return text.codePoints()
                .filter(character -> Character.isLetter(character) && scripts.contains(UnicodeScript.of(character)))
                .count();
    }
}
