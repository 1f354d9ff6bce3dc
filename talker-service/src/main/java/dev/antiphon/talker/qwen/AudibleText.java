package dev.antiphon.talker.qwen;

import dev.antiphon.talker.reading.Characters;
import dev.antiphon.talker.reading.Language;
import dev.antiphon.talker.reading.Lexicon;
import dev.antiphon.talker.reading.Reader;
import java.text.Normalizer;
import java.util.BitSet;

/**
 * What the talker is given of a turn's text, as it arrives: no markup and no emoji, pronunciations respelled, and never
 * two spaces in a row. Numbers and signs stay as they are written, since the model reads them in each of its languages.
 */
final class AudibleText implements Reader.Listener {
    /** Any language but English has only the rules that hold in all. */
    private static final Language ANY_LANGUAGE = new Language("mul", "Qwen3-TTS");

    /** Markup elsewhere, but between two numbers a range, a product or a power. */
    private static final String OPERATORS = "~*^";

    @FunctionalInterface
    interface Sink {
        /**
         * Takes the next character that is heard.
         *
         * @param gap before the character: nothing, a space or a line break
         * @param position in code points of the raw text
         */
        void accept(String gap, int character, int position);
    }

    private final Reader reader;
    private final Sink sink;

    /** Which code points of the raw text are spaces. The reader also gives spaces for what it has silenced. */
    private final BitSet spaces = new BitSet();

    private int appended;
    private int position;
    private String gap = "";
    private boolean dropped;
    private boolean afterLetter;
    private boolean afterDigit;

    /** One that follows a number, held until it is seen whether another number does; otherwise 0. */
    private int operator;

    AudibleText(Lexicon lexicon, Sink sink) {
        this.sink = sink;
        reader = new Reader(ANY_LANGUAGE, lexicon, this);
    }

    /** {@code slice} is whole code points. */
    void append(String slice) {
        slice.codePoints().forEach(c -> spaces.set(appended++, Characters.isSpace(c)));
        reader.append(slice);
    }

    /** Returns the length of the raw text. */
    int end() {
        reader.end();
        return position;
    }

    @Override
    public void character(int c) {
        hear(c, spaces.get(position));
        position++;
    }

    @Override
    public void reading(String written, String spoken) {
        spoken.codePoints().forEach(c -> hear(c, Characters.isSpace(c)));
        position += written.codePointCount(0, written.length());
    }

    @Override
    public void wordBegins(int first) {}

    @Override
    public void tie() {}

    private void hear(int c, boolean isSpace) {
        if (c == '\n' || c == '\r') {
            gap = "\n";
        } else if (isSpace) {
            gap = gap.isEmpty() ? " " : gap;
        } else if (Characters.isSilent(c) && !isSign(c)) {
            operator = afterDigit && !dropped && OPERATORS.indexOf(c) >= 0 ? c : 0;
            dropped |= Character.getType(c) != Character.FORMAT;
        } else {
            if (operator != 0 && Character.isDigit(c) && !gap.equals("\n")) {
                sink.accept(gap, operator, position);
                afterLetter = false;
            }
            // What is dropped parts two words, as in snake_case, and otherwise leaves nothing behind.
            boolean letter = Characters.isInWord(c) && !Character.isIdeographic(c);
            sink.accept(gap.isEmpty() && dropped && afterLetter && letter ? " " : gap, c, position);
            gap = "";
            dropped = false;
            afterLetter = letter;
            afterDigit = Character.isDigit(c);
            operator = 0;
        }
    }

    /** The sharp of C#, or a symbol that stands for letters, such as ℃ and ㎏. */
    private boolean isSign(int c) {
        if (c == '#') {
            return afterLetter && gap.isEmpty() && !dropped;
        }
        return Character.getType(c) == Character.OTHER_SYMBOL
                && !Character.isExtendedPictographic(c)
                && Normalizer.normalize(Character.toString(c), Normalizer.Form.NFKC)
                        .codePoints()
                        .anyMatch(Character::isLetter);
    }
}
