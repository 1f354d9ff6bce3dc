package dev.antiphon.talker.text;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What the voice says in one go. A turn's phrases cover its raw text without a gap.
 *
 * @param start in code points of the raw text
 * @param words empty if there is nothing to pronounce; otherwise the last one has a mark
 */
public record Phrase(int start, int end, List<Word> words, Pause pause) {
    /** The silence after a phrase. */
    public enum Pause {
        /** The turn is over. */
        NONE(0),
        CLAUSE(60),
        SENTENCE(200);

        private final int ms;

        Pause(int ms) {
            this.ms = ms;
        }

        /** At the voice's own pace. */
        public int ms() {
            return ms;
        }
    }

    public Phrase {
        words = new ArrayList<>(words);
        if (!words.isEmpty() && words.getLast().mark().isEmpty()) {
            // A voice given no mark at all lets its pitch fall, as if the sentence were over.
            words.add(words.removeLast().withMark(","));
        }
        words = List.copyOf(words);
    }

    /** Without the words that start before {@code position}, which is within it. */
    public Phrase from(int position) {
        return new Phrase(
                position,
                end,
                words.stream().filter(word -> word.start() >= position).toList(),
                pause);
    }

    /** Cuts a phrase of at least two words in two, and if it can, not within what is read as one. */
    public List<Phrase> halves() {
        int middle = words.size() / 2;
        int count = IntStream.range(1, words.size())
                .filter(before -> !words.get(before - 1).tied())
                .boxed()
                .min(Comparator.comparingInt(before -> Math.abs(before - middle)))
                .orElse(middle);
        int cut = words.get(count - 1).next();
        return List.of(
                new Phrase(start, cut, words.subList(0, count), Pause.CLAUSE),
                new Phrase(cut, end, words.subList(count, words.size()), pause));
    }
}
