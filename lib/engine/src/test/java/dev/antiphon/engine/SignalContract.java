package dev.antiphon.engine;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The part of {@link BackendContract} about signals, most of which come in streams. */
abstract class SignalContract {
    private static final double FLOAT = 5e-6;
    private static final int SLOTS = 3;
    private static final int FRAMES = 9;

    /** Each pass's pieces: slot, position and frames. Slot 2 is used again by a new stream. The rest is padding. */
    private static final int[][][] PASSES = {
        {{2, 0, 1}}, {{0, 0, 4}, {2, 1, 2}}, {{2, 3, 7}, {1, 0, 1}, {0, 4, 1}}, {{0, 5, 2}, {2, 0, 3}, {1, 1, 1}}
    };

    private interface Operation {
        void run(Tensor x, Past past, Tensor out);
    }

    protected abstract Backend open();

    protected abstract void assertMatches(double tolerance, Function<Trial, Tensor> scenario);

    @ParameterizedTest
    @ValueSource(ints = {1, 16, 99})
    void snakeMatchesInPlaceOverManyPeriods(int cols) {
        assertMatches(FLOAT, trial -> {
            Tensor x = trial.normal(37, cols, 5);
            trial.on.snake(x, trial.normal(1, cols, 2), trial.normal(1, cols), x);
            return x;
        });
    }

    @ParameterizedTest
    @CsvSource({"1,2,96,4", "3,1,5,4", "41,3,33,0", "139,2,96,4"})
    void relativeAttentionMatches(int rows, int heads, int headSize, int reach) {
        assertMatches(FLOAT, trial -> {
            Tensor out = trial.output(rows, heads * headSize);
            trial.on.attendRelative(trial.normal(rows, 3 * out.cols()), trial.normal(2 * reach + 1, 2 * headSize), out);
            return out;
        });
    }

    @ParameterizedTest
    @CsvSource({"1,5,3,1", "4,33,2,1", "3,8,7,9", "40,3,7,3"})
    void unfoldingMatchesFromPassToPass(int rowsPerFrame, int cols, int taps, int dilation) {
        assertMatches(
                0,
                trial -> passes(
                        trial,
                        rowsPerFrame,
                        cols,
                        (taps - 1) * dilation,
                        taps * cols,
                        (x, past, out) -> trial.on.unfold(x, past, dilation, out)));
    }

    @ParameterizedTest
    @CsvSource({"1,5,2", "2,70,7", "9,16,7"})
    void aDepthwiseConvolutionMatchesFromPassToPass(int rowsPerFrame, int cols, int taps) {
        assertMatches(FLOAT, trial -> {
            Tensor weights = trial.normal(taps, cols);
            Tensor bias = trial.normal(1, cols);
            return passes(
                    trial,
                    rowsPerFrame,
                    cols,
                    taps - 1,
                    cols,
                    (x, past, out) -> trial.on.convolveDepthwise(x, past, weights, bias, out));
        });
    }

    @ParameterizedTest
    @CsvSource({"1,1,1,2,2", "1,6,2,10,5", "9,2,2,64,72", "17,1,1,6,150", "1,2,1,160,3"})
    void windowedAttentionMatchesFromPassToPass(int rowsPerFrame, int heads, int kvHeads, int headSize, int window) {
        assertMatches(FLOAT, trial -> {
            Tensor queries = trial.normal(FRAMES * rowsPerFrame, heads * headSize);
            Tensor angles = trial.normal(window, headSize, 0.7);
            return passes(
                    trial,
                    rowsPerFrame,
                    2 * kvHeads * headSize,
                    window - 1,
                    heads * headSize,
                    (x, past, out) -> trial.on.attendWindow(queries, x, past, angles, out));
        });
    }

    @Test
    void aPastThatDoesNotFitItsOperationIsRefused() {
        try (Backend backend = open()) {
            Past past = new Past(backend.ints(2, Past.COLUMNS), backend.floats(6, 4), 3);
            assertThatThrownBy(() -> backend.unfold(backend.floats(3, 4), past, 1, backend.floats(3, 16)))
                    .hasMessage("the rows must be whole frames");
            assertThatThrownBy(() -> backend.unfold(backend.floats(2, 4), past, 2, backend.floats(2, 8)))
                    .hasMessage("the dilation must divide the reach");
        }
    }

    /** The outputs of all passes. What is kept starts as NaN, which shows any row read from before a stream's start. */
    private static Tensor passes(Trial trial, int rowsPerFrame, int cols, int reach, int outputs, Operation operation) {
        int rows = FRAMES * rowsPerFrame;
        Past past = new Past(trial.on.ints(FRAMES, Past.COLUMNS), trial.output(SLOTS * reach, cols), reach);
        Tensor out = trial.output(PASSES.length * rows, outputs);
        for (int pass = 0; pass < PASSES.length; pass++) {
            int[] frames = new int[FRAMES * Past.COLUMNS];
            int used = 0;
            for (int[] piece : PASSES[pass]) {
                Past.place(frames, used, piece[2], piece[0], piece[1]);
                used += piece[2];
            }
            while (used < FRAMES) {
                Past.pad(frames, used++);
            }
            trial.on.write(frames, past.frames());
            operation.run(trial.normal(rows, cols), past, out.rowRange(pass * rows, rows));
        }
        return out;
    }
}
