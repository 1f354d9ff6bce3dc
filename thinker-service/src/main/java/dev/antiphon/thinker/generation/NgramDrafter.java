package dev.antiphon.thinker.generation;

import dev.antiphon.engine.serving.Piece;
import java.util.Arrays;
import java.util.List;

/** Finds a sequence's last few tokens earlier in it, and guesses that what followed them there follows again. */
final class NgramDrafter implements Drafter {
    static final String NAME = "ngram";

    private static final int SHORTEST_MATCH = 2;
    private static final int LONGEST_MATCH = 8;

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public double cost() {
        return 0;
    }

    @Override
    public List<int[]> guess(List<Piece<Sequence>> step) {
        return step.stream()
                .map(piece -> piece.ahead() == 0 ? NO_GUESS : guess(piece.sequence(), piece.ahead()))
                .toList();
    }

    static int[] guess(Sequence sequence, int most) {
        int length = sequence.length();
        int from = afterBestMatch(sequence);
        int[] draft = new int[from < length ? most : 0];
        for (int i = 0; i < draft.length; i++) {
            // Past the end, the repetition goes on.
            draft[i] = sequence.token(from + i % (length - from));
            if (draft[i] < 0) {
                // A picture's row.
                return Arrays.copyOf(draft, i);
            }
        }
        return draft;
    }

    /** Of the longest matches, the latest. With none it is the sequence's length. */
    private static int afterBestMatch(Sequence sequence) {
        int length = sequence.length();
        int best = length;
        int longest = SHORTEST_MATCH - 1;
        for (int end = length - 1; end > longest && longest < LONGEST_MATCH; end--) {
            int matched = 0;
            while (matched < Math.min(end, LONGEST_MATCH)
                    && sequence.token(end - 1 - matched) == sequence.token(length - 1 - matched)) {
                matched++;
            }
            if (matched > longest) {
                longest = matched;
                best = end;
            }
        }
        return best;
    }
}
