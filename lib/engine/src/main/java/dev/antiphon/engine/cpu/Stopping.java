package dev.antiphon.engine.cpu;

import static dev.antiphon.engine.cpu.Memory.ALL;
import static dev.antiphon.engine.cpu.Memory.FLOAT_BYTES;
import static dev.antiphon.engine.cpu.Memory.getInt;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.antiphon.engine.StopRule;
import dev.antiphon.engine.StopRule.Level;
import dev.antiphon.engine.StopRule.Progress;
import dev.antiphon.engine.StopRule.Verdict;
import dev.antiphon.engine.Tensor;
import java.lang.foreign.MemorySegment;

/** Applies {@link StopRule} to rows that lie in tensors. */
final class Stopping {
    private Stopping() {}

    static void steer(Tensor rules, int stopToken, Tensor logits) {
        for (int r = 0; r < rules.rows(); r++) {
            int[] cells = cells(rules, r);
            Progress soFar = Progress.read(cells, 0);
            Verdict verdict = StopRule.read(cells, 0).decide(soFar);
            long row = logits.rowAddress(r);
            if (soFar.stopped() || verdict.forces()) {
                for (int token = 0; token < logits.cols(); token++) {
                    Memory.set(row + token * FLOAT_BYTES, token == stopToken ? 0 : Float.NEGATIVE_INFINITY);
                }
            } else if (verdict == Verdict.MASKED) {
                Memory.set(row + stopToken * FLOAT_BYTES, Float.NEGATIVE_INFINITY);
            }
        }
    }

    @SuppressWarnings("EnumOrdinal") // As Backend.advanceStop takes levels.
    static void advance(Tensor drawn, int stopToken, Tensor levels, Tensor rules) {
        for (int r = 0; r < rules.rows(); r++) {
            int code = getInt(drawn.rowAddress(r));
            boolean listed = code >= 0 && code < levels.rows();
            Level level = listed ? Level.values()[getInt(levels.rowAddress(code))] : Level.LOUD;
            int[] cells = cells(rules, r);
            StopRule rule = StopRule.read(cells, 0);
            rule.write(rule.advance(Progress.read(cells, 0), code == stopToken, level), cells, 0);
            MemorySegment.copy(cells, 0, ALL, JAVA_INT, rules.rowAddress(r), cells.length);
        }
    }

    private static int[] cells(Tensor rules, int row) {
        int[] cells = new int[StopRule.COLUMNS];
        MemorySegment.copy(ALL, JAVA_INT, rules.rowAddress(row), cells, 0, cells.length);
        return cells;
    }
}
