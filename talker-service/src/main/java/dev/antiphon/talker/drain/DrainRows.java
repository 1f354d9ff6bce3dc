package dev.antiphon.talker.drain;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.StopRule;
import dev.antiphon.engine.Tensor;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The drains of a batch on a back end. {@link #load} them, run any number of frames that each {@link #steer} and
 * {@link #advance}, read the codes back, and give each row's first codes to its {@link Drain#keep}. A row that has
 * stopped draws only the stop token from then on.
 */
public final class DrainRows {
    private final Backend backend;
    private final int stopToken;
    private final Tensor rules;
    private final Tensor levels;

    @SuppressWarnings("EnumOrdinal") // as Backend.advanceStop takes levels
    public DrainRows(Drains talker, Backend backend, int mostRows) {
        this.backend = backend;
        stopToken = talker.stopToken();
        rules = backend.ints(mostRows, StopRule.COLUMNS);
        levels = backend.ints(Math.max(1, stopToken), 1);
        backend.write(
                IntStream.range(0, levels.rows())
                        .map(code -> talker.level(code).ordinal())
                        .toArray(),
                levels);
    }

    /** Gives the first rows to these turns, as far as each has come, and makes the rest padding. Not to be recorded. */
    public void load(List<Drain> batch) {
        int[] cells = new int[(int) rules.size()];
        for (int row = 0; row < batch.size(); row++) {
            batch.get(row).write(cells, row);
        }
        backend.write(cells, rules);
    }

    /** Masks or forces the stop in the logits of the first code, [rows × vocabulary], before top-k and the draw. */
    public void steer(Tensor logits) {
        backend.steerStop(rules.firstRows(logits.rows()), stopToken, logits);
    }

    /** Counts the first codes that were drawn, [rows × 1]. */
    public void advance(Tensor drawn) {
        backend.advanceStop(drawn, stopToken, levels, rules.firstRows(drawn.rows()));
    }
}
