package dev.antiphon.talker.text;

/**
 * A word with the marks and space that follow it.
 *
 * @param start of its letters in the turn's raw text, in code points
 * @param end of its letters
 * @param next where the following word's text starts
 * @param spoken what is said for it, without the mark; a comma inside is a breath
 * @param mark one of {@code . ? ! , ; :} if the voice should take a breath after it, or else empty
 * @param tied whether it is read as one with the next word, as the parts of a date or an amount are
 */
public record Word(int start, int end, int next, String spoken, String mark, boolean tied) {
    Word withMark(String other) {
        return new Word(start, end, next, spoken, other, tied);
    }
}
