package dev.antiphon.talker.qwen;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.antiphon.talker.reading.Characters;
import dev.antiphon.talker.reading.Lexicon;
import dev.antiphon.text.SentenceTail;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Tokenises a turn's text as it arrives, into one script or, if it is long, several. Text is encoded only up to where
 * Qwen's tokenizer would cut it whatever follows, so the tokens are those of the whole text however it is sliced.
 */
final class ScriptWriter {
    // A script's length is in UTF-8 bytes, of which a second of speech has about 15 in most languages.
    static final int ENDS_AT_SENTENCE = 1000;
    static final int ENDS_AT_SPACE = 2000;
    static final int ENDS_ANYWHERE = 2200;

    private final Function<String, int[]> tokenizer;
    private final Consumer<Script> opened;
    private final AudibleText audible;
    private final StringBuilder unencoded = new StringBuilder();

    /** Null until there is a word to say. */
    private @Nullable Script script;

    private SentenceTail tail = new SentenceTail();
    private int start;
    private int bytes;
    private int previous;

    ScriptWriter(Function<String, int[]> tokenizer, Lexicon lexicon, Consumer<Script> opened) {
        this.tokenizer = tokenizer;
        this.opened = opened;
        audible = new AudibleText(lexicon, this::add);
    }

    /** {@code slice} is whole code points. */
    void append(String slice) {
        audible.append(slice);
    }

    /** Returns the length of the raw text. */
    int end(boolean sentenceFinished) {
        int length = audible.end();
        close(length, sentenceFinished);
        return length;
    }

    private void add(String gap, int c, int position) {
        if (endsBefore(gap, c)) {
            close(position, tail.isFinished());
        } else if (gap.equals(" ") || (Character.isLetterOrDigit(previous) && (!gap.isEmpty() || isPunctuation(c)))) {
            encode(position);
        }
        String added = (bytes == 0 ? "" : gap) + Character.toString(c);
        unencoded.append(added);
        tail.append(added);
        bytes += added.getBytes(UTF_8).length;
        previous = c;
        if (script == null && Characters.isInWord(c)) {
            script = new Script(start);
            opened.accept(script);
        }
    }

    private boolean endsBefore(String gap, int c) {
        if (bytes < ENDS_AT_SENTENCE) {
            return false;
        }
        // Chinese and Japanese have marks of their own, and no space after them.
        boolean mayStartSentence = !gap.isEmpty() || (previous > Byte.MAX_VALUE && Character.isLetter(c));
        return (mayStartSentence && tail.isFinished()) || bytes >= (gap.isEmpty() ? ENDS_ANYWHERE : ENDS_AT_SPACE);
    }

    private void encode(int end) {
        if (script != null && !unencoded.isEmpty()) {
            script.add(unencoded.toString(), tokenizer.apply(unencoded.toString()), end);
            unencoded.setLength(0);
        }
    }

    private void close(int end, boolean sentenceFinished) {
        encode(end);
        if (script != null) {
            script.end(sentenceFinished);
            start = end;
        }
        script = null;
        unencoded.setLength(0);
        tail = new SentenceTail();
        bytes = 0;
    }

    /** Not a letter, and nothing that normalisation could join to the letter before it. */
    private static boolean isPunctuation(int c) {
        return switch (Character.getType(c)) {
            case Character.OTHER_PUNCTUATION,
                    Character.DASH_PUNCTUATION,
                    Character.START_PUNCTUATION,
                    Character.END_PUNCTUATION,
                    Character.INITIAL_QUOTE_PUNCTUATION,
                    Character.FINAL_QUOTE_PUNCTUATION -> true;
            default -> false;
        };
    }
}
