package dev.antiphon.talker.drain;

/**
 * How long a text can take to say at a voice's own pace. The figures are wide guesses, not measurements: too long a
 * least time adds speech, and too short a longest one lets a pause end the turn.
 */
record SpeakingTime(long leastMs, long longestMs) {
    private static final SpeakingTime SPARE = new SpeakingTime(0, 1000);

    /** Of an alphabet that writes its vowels. */
    private static final SpeakingTime LETTER = new SpeakingTime(25, 150);
    /** Of a script in which a letter may bring its vowel along, as in Arabic, Devanagari or Thai. */
    private static final SpeakingTime OTHER_LETTER = new SpeakingTime(25, 300);

    private static final SpeakingTime HAN = new SpeakingTime(100, 500);
    private static final SpeakingTime KANA = new SpeakingTime(50, 300);
    private static final SpeakingTime HANGUL = new SpeakingTime(75, 500);
    /** From a zero of "one billion" to the first seven of "seven hundred and seventy". */
    private static final SpeakingTime DIGIT = new SpeakingTime(25, 800);
    /** Such as % or €, which is a word or nothing. */
    private static final SpeakingTime SIGN = new SpeakingTime(0, 800);
    /** A space or a mark, which is a pause or nothing. */
    private static final SpeakingTime GAP = new SpeakingTime(0, 150);

    private static final String SPOKEN_PUNCTUATION = "%‰&@#/§";

    static SpeakingTime of(String text) {
        return text.codePoints().mapToObj(SpeakingTime::ofCharacter).reduce(SPARE, SpeakingTime::plus);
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

    private SpeakingTime plus(SpeakingTime other) {
        return new SpeakingTime(leastMs + other.leastMs, longestMs + other.longestMs);
    }
}
