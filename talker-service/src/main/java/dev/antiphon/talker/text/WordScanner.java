package dev.antiphon.talker.text;

import dev.antiphon.talker.reading.Characters;
import dev.antiphon.talker.reading.Reader;
import dev.antiphon.talker.reading.ScriptGuard;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;

/**
 * Finds words in what a {@link Reader} hears. A word is complete when the next one begins, since only that tells
 * {@code 7.25} from the end of a sentence.
 */
final class WordScanner implements Reader.Listener {
    /** A longer run without a space is cut, so that no phrase is beyond cutting down. */
    static final int LONGEST_WORD = 32;

    private static final Pattern ITEM_NUMBER = Pattern.compile("\\d{1,2}");
    private static final Pattern AFTER_ITEM_NUMBER = Pattern.compile("[.)]\\** +[*_`\"\\[]*");

    private final ScriptGuard guard;
    private final BiConsumer<Word, Gap.Kind> sink;
    /** The text since the last word, in three parts: before the letters, from the first to the last, and after them. */
    private final StringBuilder lead = new StringBuilder();

    private final StringBuilder letters = new StringBuilder();
    private final StringBuilder gap = new StringBuilder();
    /** What is said for {@link #letters}. */
    private final StringBuilder said = new StringBuilder();

    private int lettersStart;
    private int position;
    private boolean startsSentence = true;
    private boolean endsInReading;
    private boolean tied;

    WordScanner(ScriptGuard guard, BiConsumer<Word, Gap.Kind> sink) {
        this.guard = guard;
        this.sink = sink;
    }

    @Override
    public void wordBegins(int first) {
        if (!letters.isEmpty()) {
            endWordBefore(first);
        }
        if (letters.isEmpty()) {
            lettersStart = position;
        }
        if (!gap.isEmpty()) {
            letters.append(gap);
            said.append(shortened(gap.toString()));
            gap.setLength(0);
            endsInReading = false;
        }
        tied = false;
    }

    @Override
    public void character(int c) {
        if (Characters.isInWord(c)) {
            wordBegins(c);
            letters.appendCodePoint(c);
            said.append(endsInReading ? " " : "").appendCodePoint(c);
            endsInReading = false;
        } else {
            (letters.isEmpty() ? lead : gap).appendCodePoint(c);
        }
        position++;
    }

    @Override
    public void reading(String written, String spoken) {
        wordBegins(written.codePointAt(0));
        if (!letters.isEmpty() && said.length() + spoken.length() > Reader.LONGEST_READING) {
            emit(Gap.TIED, 0);
            lettersStart = position;
        }
        boolean afterLetter = !said.isEmpty() && Characters.isInWord(said.codePointBefore(said.length()));
        letters.append(written);
        said.append(afterLetter || endsInReading ? " " : "").append(spoken);
        endsInReading = true;
        position += written.codePointCount(0, written.length());
    }

    @Override
    public void tie() {
        tied = true;
    }

    void end(boolean sentenceFinished) {
        if (!letters.isEmpty()) {
            emit(Gap.last(gap.toString(), sentenceFinished), gap.length());
        }
        guard.end();
    }

    /** Code points read so far. */
    int position() {
        return position;
    }

    private void endWordBefore(int next) {
        // A reading has taken its abbreviation's full stop already, unless that ends the sentence.
        Gap found =
                gap.isEmpty() ? Gap.NONE : Gap.between(endsInReading ? "" : letters.toString(), gap.toString(), next);
        if (found.kind() == Gap.Kind.NONE && letters.length() + gap.length() >= LONGEST_WORD) {
            found = Gap.SPACE;
        } else if (startsSentence
                && ITEM_NUMBER.matcher(letters).matches()
                && AFTER_ITEM_NUMBER.matcher(gap).matches()) {
            // The number of a list's item goes with the item.
            found = new Gap(Gap.Kind.CLAUSE, ",");
        }
        if (found.kind() != Gap.Kind.NONE) {
            int cut = Gap.afterLastSpace(gap.toString());
            emit(tied && found.kind() == Gap.Kind.SPACE ? Gap.TIED : found, cut == 0 ? gap.length() : cut);
        }
    }

    /** The word takes the gap up to {@code cut}. The rest, such as an opening quote, leads the next word. */
    private void emit(Gap found, int cut) {
        int attached = Gap.afterLastSpace(lead.toString());
        String before = Gap.withoutMarks(lead.substring(0, attached)) + lead.substring(attached);
        String after = gap.substring(0, cut);
        boolean abbreviated = found.kind() == Gap.Kind.SPACE && after.startsWith(".");
        String spoken = guard.speakable(Characters.audible(
                shortened(before) + said + (abbreviated ? "." : "") + shortened(Gap.withoutMarks(after))));
        int end = lettersStart + letters.codePointCount(0, letters.length());
        Word word = new Word(
                lettersStart,
                end,
                end + gap.codePointCount(0, cut),
                spoken,
                found.mark(),
                found.kind() == Gap.Kind.TIED);
        lead.setLength(0);
        lead.append(gap, cut, gap.length());
        letters.setLength(0);
        said.setLength(0);
        gap.setLength(0);
        endsInReading = false;
        startsSentence = found.kind() == Gap.Kind.SENTENCE;
        sink.accept(word, found.kind());
    }

    /** More than a few signs in a row are decoration, and would be read out one by one. */
    private static String shortened(String signs) {
        return signs.codePoints().filter(c -> !Characters.isSilent(c)).count() > 6 ? " " : signs;
    }
}
