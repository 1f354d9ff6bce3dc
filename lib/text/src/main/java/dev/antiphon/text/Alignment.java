package dev.antiphon.text;

import dev.antiphon.text.EditRows.Move;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A transcript set against its reference with the fewest edits, counted as jiwer counts them. The verdicts on its end
 * look only at what follows the last word that matches, so a word misheard earlier does not hide them.
 */
public final class Alignment {
    /** One word may be heard as this many, or this many as one: "a while" and "awhile". */
    private static final int SPLIT_WORDS = 2;

    /** Equal words are a match. An empty {@code heard} is a deletion, and an empty {@code reference} an insertion. */
    public record Step(String reference, String heard) {}

    private final List<Step> steps;
    private final WordErrors errors;
    private final Tail tail;

    private Alignment(List<Step> steps, WordErrors errors, Tail tail) {
        this.steps = List.copyOf(steps);
        this.errors = errors;
        this.tail = tail;
    }

    /** Scores two texts as they were written. */
    public static Alignment of(Normaliser normaliser, String reference, String transcript) {
        return of(words(normaliser, reference), words(normaliser, transcript));
    }

    /**
     * For speech that was stopped at an unknown point of its reference. It is scored as {@link #interrupted}, against
     * the beginning of the reference that the transcript follows best.
     */
    public static Alignment ofBeginning(Normaliser normaliser, String reference, String transcript) {
        List<String> all = words(normaliser, reference);
        List<String> heard = words(normaliser, transcript);
        return of(all.subList(0, Beginning.length(all, heard)), heard).interrupted();
    }

    /** Takes words from a {@link Normaliser}. Either list may be empty. */
    public static Alignment of(List<String> reference, List<String> heard) {
        Map<String, Integer> numbers = new HashMap<>();
        int[] referenceNumbers = number(reference, numbers);
        int[] heardNumbers = number(heard, numbers);
        List<Move> moves = EditPath.between(referenceNumbers, heardNumbers);
        Iterator<String> nextReference = reference.iterator();
        Iterator<String> nextHeard = heard.iterator();
        List<Step> steps = new ArrayList<>();
        for (Move move : moves) {
            steps.add(new Step(
                    move == Move.INSERTION ? "" : nextReference.next(), move == Move.DELETION ? "" : nextHeard.next()));
        }
        WordErrors errors = new WordErrors(
                Collections.frequency(moves, Move.SUBSTITUTION),
                Collections.frequency(moves, Move.DELETION),
                Collections.frequency(moves, Move.INSERTION),
                reference.size());
        return new Alignment(steps, errors, Tail.of(referenceNumbers, heardNumbers, errors.edits()));
    }

    /**
     * For speech that was stopped in mid-sentence, where a recogniser mishears the last word or guesses the next. The end
     * is then not at fault, and the guess is not counted, unless more than that is wrong with it.
     */
    public Alignment interrupted() {
        int guessed = Math.max(0, tail.heard() - tail.reference());
        if (tail.reference() > 1 || guessed > SPLIT_WORDS) {
            return this;
        }
        List<String> heard = side(Step::heard);
        Alignment kept = of(side(Step::reference), heard.subList(0, heard.size() - guessed));
        return new Alignment(kept.steps, kept.errors, new Tail(0, 0));
    }

    /** Every word of both sides, in order. */
    public List<Step> steps() {
        return steps;
    }

    public WordErrors errors() {
        return errors;
    }

    /** The transcript follows the reference to some word and stops. The word at the cut may be misheard. */
    public boolean tailCut() {
        return runsOn(tail.reference(), tail.heard());
    }

    /** The transcript follows the reference up to its last word, and has something else for that. */
    public boolean lastWordWrong() {
        return tail.reference() == 1 && tail.heard() > 0;
    }

    /** Words were heard after the reference's last. */
    public boolean addedSpeech() {
        return runsOn(tail.heard(), tail.reference());
    }

    private List<String> side(Function<Step, String> word) {
        return steps.stream().map(word).filter(each -> !each.isEmpty()).toList();
    }

    private static boolean runsOn(int longer, int shorter) {
        return (shorter == 0 && longer > 0) || (shorter == 1 && longer > SPLIT_WORDS);
    }

    /** Whisper's normaliser splits a word at a curly apostrophe, and makes a word of an ellipsis. */
    private static List<String> words(Normaliser normaliser, String text) {
        return normaliser.words(text.replace('’', '\'')).stream()
                .filter(word -> !word.replace(".", "").isEmpty())
                .toList();
    }

    private static int[] number(List<String> words, Map<String, Integer> numbers) {
        return words.stream()
                .mapToInt(word -> numbers.computeIfAbsent(word, _ -> numbers.size()))
                .toArray();
    }
}
