package dev.antiphon.text;

import java.util.List;

/**
 * A transcript set against its reference with the fewest edits. The verdicts on its end look only at what follows the
 * last word that matches, so a word misheard earlier does not hide them.
 *
 * @param unmatchedReference reference words after the last match
 * @param unmatchedHeard transcript words after the last match
 */
public record Alignment(WordErrors errors, int unmatchedReference, int unmatchedHeard) {
    private static final WordErrors MATCH = new WordErrors(0, 0, 0, 1);
    private static final WordErrors SUBSTITUTION = new WordErrors(1, 0, 0, 1);
    private static final WordErrors DELETION = new WordErrors(0, 1, 0, 1);
    private static final WordErrors INSERTION = new WordErrors(0, 0, 1, 0);

    /** One word may be heard as this many, or this many as one: "a while" and "awhile". */
    private static final int SPLIT_WORDS = 2;

    /** Takes words from a {@link Normaliser}. Either list may be empty. */
    public static Alignment of(List<String> reference, List<String> heard) {
        // best[j] aligns the reference so far with the first j words heard.
        Alignment[] best = new Alignment[heard.size() + 1];
        best[0] = new Alignment(WordErrors.NONE, 0, 0);
        for (int j = 1; j < best.length; j++) {
            best[j] = best[j - 1].then(INSERTION);
        }
        for (String word : reference) {
            Alignment diagonal = best[0];
            best[0] = diagonal.then(DELETION);
            for (int j = 1; j < best.length; j++) {
                Alignment above = best[j];
                best[j] = cheapest(above, best[j - 1], diagonal, word.equals(heard.get(j - 1)) ? MATCH : SUBSTITUTION);
                diagonal = above;
            }
        }
        return best[heard.size()];
    }

    /** The transcript follows the reference to some word and stops. The word at the cut may be misheard. */
    public boolean tailCut() {
        return runsOn(unmatchedReference, unmatchedHeard);
    }

    /** The transcript follows the reference up to its last word, and has something else for that. */
    public boolean lastWordWrong() {
        return unmatchedReference == 1 && unmatchedHeard > 0;
    }

    /** Words were heard after the reference's last. */
    public boolean addedSpeech() {
        return runsOn(unmatchedHeard, unmatchedReference);
    }

    private static boolean runsOn(int longer, int shorter) {
        return (shorter == 0 && longer > 0) || (shorter == 1 && longer > SPLIT_WORDS);
    }

    /** A tie goes to the gap, which moves gaps to the end: "no no" is "no no no" cut short. */
    private static Alignment cheapest(Alignment above, Alignment left, Alignment diagonal, WordErrors pairing) {
        int deleting = above.errors.edits() + 1;
        int inserting = left.errors.edits() + 1;
        if (diagonal.errors.edits() + pairing.edits() < Math.min(deleting, inserting)) {
            return diagonal.then(pairing);
        }
        return deleting <= inserting ? above.then(DELETION) : left.then(INSERTION);
    }

    private Alignment then(WordErrors step) {
        return step.edits() == 0
                ? new Alignment(errors.plus(step), 0, 0)
                : new Alignment(
                        errors.plus(step),
                        unmatchedReference + step.referenceWords(),
                        unmatchedHeard + step.substitutions() + step.insertions());
    }
}
