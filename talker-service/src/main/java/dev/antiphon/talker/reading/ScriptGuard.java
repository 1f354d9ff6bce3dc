package dev.antiphon.talker.reading;

import com.ibm.icu.lang.UScript;
import java.text.Normalizer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps from espeak-ng the letters of one turn that it would recite by name or by number.
 *
 * <p>Whoever sends a whole text can mend it, so one foreign word refuses it. Nobody can mend a live reply, and a quoted
 * word should not end it, so there such words are passed over until they are most of the text.
 */
public final class ScriptGuard {
    /** About four words. An ideograph or a syllable counts as three letters. */
    private static final int FOREIGN_LETTERS_ALLOWED = 24;

    /** One or two Greek letters are symbols, as in "2πr", and their names are what a person says. */
    private static final Pattern GREEK_SYMBOLS = Pattern.compile("(?<!\\p{IsGreek})[Α-Ωα-ω]{1,2}(?!\\p{IsGreek})");

    /** Latin letters that have no accent to take off, and the nearest that English has. */
    private static final String UNUSUAL = "łŁđĐıħĦŋŊœŒəƏ";

    private static final String USUAL = "lLdDihHnNeEeE";

    private final Language language;
    private final boolean wholeText;
    private int ownLetters;
    private int foreignLetters;
    private String firstForeign = "";

    public ScriptGuard(Language language, boolean wholeText) {
        this.language = language;
        this.wholeText = wholeText;
    }

    /** Returns what the voice can say of {@code word}, or throws {@link UnspeakableException}. */
    public String speakable(String word) {
        if (word.chars().allMatch(c -> c < 0x80)) {
            ownLetters += (int) word.chars().filter(Character::isLetterOrDigit).count();
            return word;
        }
        String text = language.isEnglish() ? anglicised(word) : word;
        StringBuilder kept = new StringBuilder();
        Matcher symbols = GREEK_SYMBOLS.matcher(text);
        int done = 0;
        while (!language.isWrittenIn(UScript.GREEK) && symbols.find()) {
            keepOwn(text.substring(done, symbols.start()), word, kept);
            symbols.group()
                    .chars()
                    .forEach(c -> kept.append(' ').append((char) c).append(' '));
            ownLetters++;
            done = symbols.end();
        }
        keepOwn(text.substring(done), word, kept);
        if (foreignLetters > (wholeText ? 0 : Math.max(FOREIGN_LETTERS_ALLOWED, ownLetters))) {
            throw refusal();
        }
        // What is left of a word in phonetic letters is no word.
        return language.isEnglish() && text.codePoints().anyMatch(ScriptGuard::isPhonetic)
                ? ""
                : Characters.audible(kept.toString());
    }

    /** Throws if the turn held foreign words and nothing else. */
    public void end() {
        if (foreignLetters > 0 && ownLetters == 0) {
            throw refusal();
        }
    }

    private void keepOwn(String text, String word, StringBuilder kept) {
        boolean foreign = false;
        for (int c : text.codePoints().toArray()) {
            int script = UScript.getScript(c);
            boolean phonetic = language.isEnglish() && isPhonetic(c);
            // Accents and length marks, which several scripts share, go with the letter before them.
            boolean shared = script == UScript.INHERITED || Character.getType(c) == Character.MODIFIER_LETTER;
            foreign = phonetic || !language.isWrittenIn(script) || (foreign && shared);
            if (!foreign) {
                kept.appendCodePoint(c);
                ownLetters += Character.isLetterOrDigit(c) ? 1 : 0;
            } else if (Character.isLetter(c)) {
                foreignLetters += UScript.breaksBetweenLetters(script) || script == UScript.HANGUL ? 3 : 1;
                if (firstForeign.isEmpty()) {
                    firstForeign = "the " + (phonetic ? "phonetic" : name(script)) + " script, as in '" + word + "'";
                }
            }
        }
    }

    /** Of a word that has been through {@link #anglicised}. */
    private static boolean isPhonetic(int c) {
        return c > 0xff && UScript.getScript(c) == UScript.LATIN;
    }

    private static String name(int script) {
        return script == UScript.HAN ? "Han (Chinese)" : UScript.getName(script).replace('_', ' ');
    }

    /** espeak-ng's English knows the accents of Latin-1, and spells out a word with most others. */
    private static String anglicised(String word) {
        StringBuilder plain = new StringBuilder();
        Normalizer.normalize(word, Normalizer.Form.NFC).codePoints().forEach(c -> {
            int script = UScript.getScript(c);
            if (UNUSUAL.indexOf(c) >= 0) {
                plain.append(USUAL.charAt(UNUSUAL.indexOf(c)));
            } else if (c > 0xff && script == UScript.LATIN) {
                String parts = Normalizer.normalize(Character.toString(c), Normalizer.Form.NFKD);
                plain.append(parts.replaceAll("\\p{M}", ""));
            } else if (script != UScript.INHERITED && Character.getType(c) != Character.MODIFIER_LETTER) {
                plain.appendCodePoint(c);
            }
        });
        return plain.toString();
    }

    private UnspeakableException refusal() {
        return new UnspeakableException("the voice " + language.voice() + " cannot speak " + firstForeign
                + "; choose a voice for that language, or give the word a pronunciation");
    }
}
