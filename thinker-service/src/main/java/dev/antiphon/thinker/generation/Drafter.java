package dev.antiphon.thinker.generation;

import dev.antiphon.engine.serving.Piece;
import java.util.List;

/** Guesses the next tokens of replies, for the model to check all at once. A wrong guess costs only time. */
interface Drafter {
    int[] NO_GUESS = {};

    String name();

    /** What guessing one token takes, as a share of one of the model's own steps. */
    double cost();

    /** For each piece, at most {@link Piece#ahead} of the model's tokens. It is called within the step. */
    List<int[]> guess(List<Piece<Sequence>> step);
}
