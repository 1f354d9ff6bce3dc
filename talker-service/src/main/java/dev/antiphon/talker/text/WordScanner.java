package dev.antiphon.talker.text;

import java.util.function.BiConsumer;

/**
 * Finds words, one character at a time. A word is complete when the next one begins, since only that tells {@code 7.25}
 * from the end of a sentence.
 */
final class WordScanner {
    /** A longer run without a space, such as a URL, is cut, so that no phrase is beyond cutting down. */
    static final int LONGEST_WORD = 32;

    private final BiConsumer<Word, Gap.Kind> sink;
    /** The text since the last word, in three parts: before the letters, from the first to the last, and after them. */
    private final StringBuilder lead = new StringBuilder();

    private final StringBuilder letters = new StringBuilder();
    private final StringBuilder gap = new StringBuilder();
    private int lettersStart;
    private int position;
    private boolean startsSentence = true;

    WordScanner(BiConsumer<Word, Gap.Kind> sink) {
        this.sink = sink;
    }

    void accept(int c) {
        if (!Characters.isInWord(c)) {
            (letters.isEmpty() ? lead : gap).appendCodePoint(c);
        } else {
            if (!letters.isEmpty()) {
                endWordBefore(c);
            }
            if (letters.isEmpty()) {
                lettersStart = position;
            }
            letters.append(gap).appendCodePoint(c);
            gap.setLength(0);
        }
        position++;
    }

    void end(boolean sentenceFinished) {
        if (!letters.isEmpty()) {
            emit(Gap.last(gap.toString(), sentenceFinished), gap.length());
        }
    }

    /** Code points read so far. */
    int position() {
        return position;
    }

    private void endWordBefore(int next) {
        Gap found = gap.isEmpty() ? Gap.NONE : Gap.between(letters.toString(), gap.toString(), next);
        if (found.kind() == Gap.Kind.NONE && letters.length() + gap.length() >= LONGEST_WORD) {
            found = Gap.SPACE;
        } else if (startsSentence
                && gap.toString().equals(". ")
                && letters.toString().matches("\\d{1,2}")) {
            // The number of a list's item goes with the item.
            found = new Gap(Gap.Kind.CLAUSE, ",");
        }
        if (found.kind() != Gap.Kind.NONE) {
            int cut = Gap.afterLastSpace(gap.toString());
            emit(found, cut == 0 ? gap.length() : cut);
        }
    }

    /** The word takes the gap up to {@code cut}. The rest, such as an opening quote, leads the next word. */
    private void emit(Gap found, int cut) {
        int attached = Gap.afterLastSpace(lead.toString());
        String before = Gap.withoutMarks(lead.substring(0, attached)) + lead.substring(attached);
        String after = gap.substring(0, cut);
        boolean abbreviated = found.kind() == Gap.Kind.SPACE && after.startsWith(".");
        String spoken = Characters.audible(
                shortened(before) + letters + (abbreviated ? "." : "") + shortened(Gap.withoutMarks(after)));
        int end = lettersStart + letters.codePointCount(0, letters.length());
        Word word = new Word(lettersStart, end, end + gap.codePointCount(0, cut), spoken, found.mark());
        lead.setLength(0);
        lead.append(gap, cut, gap.length());
        letters.setLength(0);
        gap.setLength(0);
        startsSentence = found.kind() == Gap.Kind.SENTENCE;
        sink.accept(word, found.kind());
    }

    /** More than a few signs in a row are decoration, and would be read out one by one. */
    private static String shortened(String signs) {
        return signs.codePoints().filter(c -> !Characters.isSilent(c)).count() > 6 ? " " : signs;
    }
}
