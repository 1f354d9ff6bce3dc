package dev.antiphon.text;

/**
 * How long a text can take to say at a voice's own pace. The figures are wide guesses, not measurements: too long a
 * least time adds speech, and too short a longest one lets a pause end the turn.
 */
public record SpeakingTime(long leastMs, long usualMs, long longestMs) {
    public static final SpeakingTime NONE = new SpeakingTime(0, 0, 0);

    /** To be added once to a turn's longest time, for the silence at its ends. */
    public static final int SPARE_MS = 1000;

    /** Of an alphabet that writes its vowels. */
    private static final SpeakingTime LETTER = new SpeakingTime(25, 65, 150);
    /** Of a script in which a letter may bring its vowel along, as in Arabic, Devanagari or Thai. */
    private static final SpeakingTime OTHER_LETTER = new SpeakingTime(25, 100, 300);

    private static final SpeakingTime HAN = new SpeakingTime(100, 230, 500);
    private static final SpeakingTime KANA = new SpeakingTime(50, 130, 300);
    private static final SpeakingTime HANGUL = new SpeakingTime(75, 180, 500);
    /** From a zero of "one billion" to the first seven of "seven hundred and seventy". */
    private static final SpeakingTime DIGIT = new SpeakingTime(25, 300, 800);
    /** Such as % or €, which is a word or nothing. */
    private static final SpeakingTime SIGN = new SpeakingTime(0, 200, 800);
    /** A space or a mark, which is a pause or nothing. */
    private static final SpeakingTime GAP = new SpeakingTime(0, 65, 150);

    private static final String SPOKEN_PUNCTUATION = "%‰&@#/§";

    public static SpeakingTime of(String text) {
        return text.codePoints().mapToObj(SpeakingTime::ofCharacter).reduce(NONE, SpeakingTime::plus);
    }

    private static SpeakingTime ofCharacter(int character) {
        if (Character.isLetter(character)) {
            return switch (Character.UnicodeScript.of(character)) {
                case LATIN, CYRILLIC, GREEK, ARMENIAN, GEORGIAN -> LETTER;
                case HAN -> HAN;
                case HIRAGANA, KATAKANA -> KANA;
                case HANGUL -> HANGUL;
                default -> OTHER_LETTER;
            };
        }
        return switch (Character.getType(character)) {
            case Character.DECIMAL_DIGIT_NUMBER, Character.LETTER_NUMBER, Character.OTHER_NUMBER -> DIGIT;
            case Character.CURRENCY_SYMBOL, Character.MATH_SYMBOL, Character.OTHER_SYMBOL -> SIGN;
            default -> SPOKEN_PUNCTUATION.indexOf(character) >= 0 ? SIGN : GAP;
        };
    }

    public SpeakingTime plus(SpeakingTime other) {
        return new SpeakingTime(leastMs + other.leastMs, usualMs + other.usualMs, longestMs + other.longestMs);
    }
}
