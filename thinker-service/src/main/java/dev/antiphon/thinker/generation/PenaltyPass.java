package dev.antiphon.thinker.generation;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Tensor;
import java.util.List;

/** Adds the penalties, biases and {@link NameGuide guidance} of some of a step's draws to their logits, where those lie. */
final class PenaltyPass {
    /** More than these go in several rounds. */
    private static final int CELLS = 4096;

    /** It outweighs any logit, penalty and noise. */
    private static final float ONLY_CHOICE = 1000;

    private final Backend backend;
    private final Tensor logits;
    private final Tensor cells;
    private final Tensor amounts;
    private final int[] hostCells = new int[2 * CELLS];
    private final float[] hostAmounts = new float[CELLS];
    private int count;

    PenaltyPass(Backend backend, Tensor logits) {
        this.backend = backend;
        this.logits = logits;
        cells = backend.ints(CELLS, 2);
        amounts = backend.floats(CELLS, 1);
    }

    void apply(List<Draw> draws) {
        add(draws, 1);
    }

    /** Gives the rows the model's own logits again, but for rounding. */
    void undo(List<Draw> draws) {
        add(draws, -1);
    }

    private void add(List<Draw> draws, int sign) {
        count = 0;
        for (Draw draw : draws) {
            Penalties penalties = draw.sequence().settings.penalties();
            draw.penalised().forEach((token, times) -> queue(draw.row(), token, sign * penalties.change(token, times)));
        }
        // A token may have both, and no cell may come twice in a round.
        flush();
        for (Draw draw : draws) {
            NameGuide guide = draw.sequence().guide;
            if (guide != null) {
                guide.allowed().forEach(token -> queue(draw.row(), token, sign * ONLY_CHOICE));
            }
        }
        flush();
    }

    private void queue(int row, int token, float amount) {
        hostCells[2 * count] = row;
        hostCells[2 * count + 1] = token;
        hostAmounts[count++] = amount;
        if (count == CELLS) {
            flush();
        }
    }

    private void flush() {
        if (count > 0) {
            backend.write(hostCells, cells.firstRows(count));
            backend.write(hostAmounts, amounts.firstRows(count));
            backend.scatterAdd(amounts.firstRows(count), cells.firstRows(count), logits);
            count = 0;
        }
    }
}
