package dev.antiphon.thinker.generation;

import java.util.HashMap;
import java.util.Map;

/** A row of a step's logits: those that follow a sequence's tokens and then the drafts in {@code guessed}. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Draw(int row, Sequence sequence, int[] guessed) {
    /** {@link Sequence#penalised} as it will be if the drafts are accepted. */
    Map<Integer, Integer> penalised() {
        if (guessed.length == 0 || !sequence.settings.penalties().countsTokens()) {
            return sequence.penalised;
        }
        Map<Integer, Integer> counts = new HashMap<>(sequence.penalised);
        for (int token : guessed) {
            counts.merge(token, 1, Integer::sum);
        }
        return counts;
    }

    boolean changesLogits() {
        return sequence.changesLogits()
                || (guessed.length > 0 && sequence.settings.penalties().countsTokens());
    }
}
