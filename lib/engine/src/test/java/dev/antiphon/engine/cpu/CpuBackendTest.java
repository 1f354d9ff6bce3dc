package dev.antiphon.engine.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.BackendContract;
import dev.antiphon.engine.Epilogue;
import dev.antiphon.engine.HostMatrix;
import dev.antiphon.engine.KvCache;
import dev.antiphon.engine.KvRows;
import dev.antiphon.engine.KvType;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.Tensor;
import dev.antiphon.engine.Trial;
import dev.antiphon.engine.Weights;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The build runs this three times: at the machine's own width, and with vectors held to 8 and to 4 lanes. */
class CpuBackendTest extends BackendContract {
    @BeforeAll
    static void theMachineHasTheWidthAskedFor() {
        int lanes = Integer.getInteger("antiphon.lanes", Memory.LANES);
        assumeTrue(Memory.LANES >= lanes, "this processor has only " + Memory.LANES + " lanes");
        assertThat(Memory.LANES).isEqualTo(lanes);
    }

    @Override
    protected Backend open() {
        return new CpuDevice().open();
    }

    @Override
    protected double weightTolerance(Precision precision) {
        return precision == Precision.INT8 ? 1e-2 : EXACT;
    }

    @Override
    protected double cacheTolerance() {
        return EXACT;
    }

    @Test
    void everyKernelIsCompiledToVectorInstructions() {
        assertThat(WarmUp.once()).isTrue();
    }

    @Test
    void kernelCallsCountOnlyWhenTheyRunOnVectorInstructions() {
        try (Backend compiled = open();
                Backend emulated = new CpuBackend(false)) {
            for (Backend backend : List.of(compiled, emulated)) {
                Trial trial = new Trial(backend);
                Tensor x = trial.normal(2, 32);
                Weights weights = trial.weights(8, 32, Precision.FLOAT);
                assertThat(backend.vectorKernelCalls()).isZero();
                backend.linear(x, weights, Epilogue.NONE, trial.output(2, 8));
            }
            assertThat(compiled.vectorKernelCalls()).isOne();
            assertThat(emulated.vectorKernelCalls()).isZero();
        }
    }

    @Test
    void inFloatARowsProductDoesNotDependOnTheRowsBesideIt() {
        try (Backend backend = open()) {
            Trial trial = new Trial(backend);
            Tensor x = trial.normal(13, 96);
            Weights weights = trial.weights(50, 96, Precision.FLOAT);
            Tensor together = trial.output(13, 50);
            Tensor alone = trial.output(13, 50);
            backend.linear(x, weights, Epilogue.NONE, together);
            for (int r = 0; r < 13; r++) {
                backend.linear(x.rowRange(r, 1), weights, Epilogue.NONE, alone.rowRange(r, 1));
            }
            assertThat(trial.read(alone)).isEqualTo(trial.read(together));
        }
    }

    /** Keys and values are exact as halves, so nothing may be lost. One page is a copy, and five lie in a row. */
    @ParameterizedTest
    @CsvSource({"15,5,64,1", "15,5,64,40", "4,2,128,3", "3,1,20,9", "2,2,256,2"})
    void attentionOverHalvesMatches(int heads, int kvHeads, int headSize, int queries) {
        int length = 211;
        int width = kvHeads * headSize;
        var random = new Random(3);
        float[] halves = new float[length * 2 * width];
        for (int i = 0; i < halves.length; i++) {
            halves[i] = random.nextInt(-2047, 2048) / 1024f;
        }
        assertMatches(EXACT, trial -> {
            KvCache cache = trial.on.kvCache(9, kvHeads, headSize, KvType.FLOAT16);
            Tensor table = trial.column(8, 1, 2, 3, 4, 5, 0).reshape(1, 7);
            Tensor both = trial.on.constant(HostMatrix.of(length, 2 * width, halves));
            trial.on.store(
                    both.colRange(0, width), both.colRange(width, width), causal(trial, table, 0, length), cache);
            trial.on.copyPage(cache, 8, 7);
            trial.on.write(new int[] {7}, table.colRange(0, 1));
            Tensor out = trial.output(queries, heads * headSize);
            trial.on.attend(
                    trial.normal(queries, out.cols()), causal(trial, table, length - queries, length), cache, out);
            return out;
        });
    }

    @Test
    void aPositionThatCountsSeveralTimesIsAsGoodAsItsCopies() {
        int distinct = 37;
        float[] counts = countsUpTo(3, distinct);
        int[] copies = IntStream.range(0, distinct)
                .flatMap(position -> IntStream.generate(() -> position).limit((int) counts[position]))
                .toArray();
        try (Backend backend = open()) {
            Trial trial = new Trial(backend);
            Tensor table = trial.column(0, 1, 2).reshape(1, 3);
            Tensor once = trial.normal(distinct, 64);
            Tensor copied = backend.floats(copies.length, 64);
            backend.gather(once, trial.column(copies), copied);
            Tensor query = trial.normal(1, 64);
            Tensor[] out = {backend.floats(1, 64), backend.floats(1, 64)};
            KvCache cache = backend.kvCache(3, 2, 32);

            backend.store(copied, copied, causal(trial, table, 0, copies.length), cache);
            backend.attend(query, causal(trial, table, copies.length - 1, copies.length), cache, out[0]);
            backend.store(once, once, causal(trial, table, 0, distinct), cache);
            Tensor weights = backend.constant(HostMatrix.of(1, distinct, counts));
            backend.attend(query, causal(trial, table, distinct - 1, distinct).withCounts(weights), cache, out[1]);

            assertThat(trial.read(out[1])).containsExactly(trial.read(out[0]), within(1e-5f));
        }
    }

    @Test
    void attentionToPositionsThatCountSeveralTimesMatches() {
        int length = 75;
        float[] counts = countsUpTo(7, length);
        assertMatches(cacheTolerance(), trial -> {
            KvCache cache = trial.on.kvCache(3, 2, 32);
            KvRows rows = causal(trial, trial.column(2, 0, 1).reshape(1, 3), 0, length)
                    .withCounts(trial.on.constant(HostMatrix.of(1, length, counts)));
            Tensor out = trial.output(length, 64);
            trial.on.store(trial.normal(length, 64), trial.normal(length, 64), rows, cache);
            trial.on.attend(trial.normal(length, 64, 2), rows, cache, out);
            return out;
        });
    }

    private static float[] countsUpTo(int most, int positions) {
        float[] counts = new float[positions];
        for (int position = 0; position < positions; position++) {
            counts[position] = 1 + position % most;
        }
        return counts;
    }

    private static KvRows causal(Trial trial, Tensor table, int first, int end) {
        return new KvRows(
                trial.on.ints(end - first, 1),
                trial.column(IntStream.range(first, end).toArray()),
                trial.column(IntStream.rangeClosed(first + 1, end).toArray()),
                table);
    }

    /** Only processors with 32 vector registers choose the larger tile, so it is called here by name. */
    @Test
    void theTileOfEightRowsIsTwoOfFour() {
        try (Backend backend = open()) {
            Trial trial = new Trial(backend);
            var weights = (Int8Panels) trial.weights(Memory.PANEL, Int8Panels.BLOCK, Precision.INT8);
            Tensor x = backend.floats(8, Int8Panels.BLOCK);
            backend.write(trial.read(trial.normal(8, Int8Panels.BLOCK)), x);
            Tensor byEight = backend.floats(8, Memory.PANEL);
            Tensor byFour = backend.floats(8, Memory.PANEL);
            Int8Tile8.multiply(weights.address(), x.address(), byEight.address());
            backend.linear(x.rowRange(0, 4), weights, Epilogue.NONE, byFour.rowRange(0, 4));
            backend.linear(x.rowRange(4, 4), weights, Epilogue.NONE, byFour.rowRange(4, 4));
            assertThat(trial.read(byEight)).isEqualTo(trial.read(byFour));
        }
    }

    @Test
    void anIndexOutsideItsTableIsRefused() {
        try (Backend backend = open()) {
            Trial trial = new Trial(backend);
            Weights table = trial.weights(10, 32, Precision.INT8);
            assertThatThrownBy(() -> backend.embed(table, trial.column(10), trial.output(1, 32)))
                    .isInstanceOf(IndexOutOfBoundsException.class);
        }
    }
}
