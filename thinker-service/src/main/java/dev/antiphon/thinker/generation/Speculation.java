package dev.antiphon.thinker.generation;

import dev.antiphon.engine.serving.Piece;
import java.util.List;

/**
 * When to draft, and how far.
 *
 * @param window the most tokens in a draft
 * @param rows the most tokens in a step with drafts. In a larger one each costs nearly as much as it could save.
 */
record Speculation(Drafter drafter, int window, int rows) {
    /** What one more token adds to a small step, as a share of it. */
    private static final double CHECK_COST = 0.15;

    /** The replies of a step share its spare rows evenly. A step with a prompt has none. */
    int wanted(Sequence sequence, List<Piece<Sequence>> step) {
        int most = Math.min(Math.min(window, rows / step.size() - 1), sequence.room() - 1);
        if (most <= 0 || sequence.isInName() || !step.stream().allMatch(Speculation::decodes)) {
            return 0;
        }
        return sequence.backoff.window(most, drafter.cost() + CHECK_COST, sequence.written());
    }

    private static boolean decodes(Piece<Sequence> piece) {
        return piece.count() == 1 && piece.isLast() && piece.sequence().written() > 0;
    }
}
