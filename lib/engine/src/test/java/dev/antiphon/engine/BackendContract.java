package dev.antiphon.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.engine.Epilogue.Activation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds each operation of a back end to {@link ReferenceBackend}, at awkward sizes. */
public abstract class BackendContract extends SignalContract {
    /** For operations that every back end does in float32. */
    protected static final double EXACT = 5e-6;

    /** The largest error allowed where weights are involved, as a share of the result's largest value. */
    protected abstract double weightTolerance(Precision precision);

    /** The same where the KV cache is involved. */
    protected abstract double cacheTolerance();

    @ParameterizedTest
    @CsvSource({
        "1,1,1",
        "1,960,207",
        "2,64,33",
        "3,96,64",
        "5,13,31",
        "4,128,16",
        "5,64,35",
        "7,96,50",
        "8,32,32",
        "9,960,33",
        "17,64,17",
        "32,160,65",
        "33,64,31",
        "13,207,70",
        "23,256,97",
        "131,64,40",
        "300,33,5"
    })
    void linearMatches(int rows, int inputs, int outputs) {
        for (Precision precision : Precision.values()) {
            assertMatches(weightTolerance(precision), trial -> {
                Tensor out = trial.output(rows, outputs);
                trial.on.linear(
                        trial.normal(rows, inputs), trial.weights(outputs, inputs, precision), Epilogue.NONE, out);
                return out;
            });
        }
    }

    @ParameterizedTest
    @EnumSource
    void epilogueAddsBiasThenActivatesThenAddsTheResidualInPlace(Activation activation) {
        for (int rows : new int[] {1, 14, 150}) {
            for (Precision precision : Precision.values()) {
                assertMatches(weightTolerance(precision), trial -> {
                    Tensor out = trial.normal(rows, 75);
                    Epilogue epilogue = Epilogue.biased(trial.normal(1, 75, 3))
                            .then(activation)
                            .plus(out);
                    trial.on.linear(trial.normal(rows, 64), trial.weights(75, 64, precision), epilogue, out);
                    return out;
                });
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        // input rows, output rows, channels, outputs, taps, stride, dilation, padding
        "50,50,80,33,3,1,1,1", "301,151,32,17,3,2,1,1", "140,140,32,32,7,1,12,36", "9,9,13,1,7,1,12,36",
        "20,21,64,96,2,1,1,1", "40,20,5,7,5,1,2,-3", "1,1,32,8,3,1,1,1", "10,14,32,8,1,1,1,2"
    })
    void convolutionMatches(
            int inRows, int outRows, int channels, int outputs, int count, int stride, int dilation, int padding) {
        for (Precision precision : Precision.values()) {
            assertMatches(weightTolerance(precision), trial -> {
                Tensor out = trial.output(outRows, outputs);
                Weights weights = trial.weights(outputs, count * channels, precision);
                Epilogue epilogue = Epilogue.biased(trial.normal(1, outputs)).plus(trial.normal(outRows, outputs));
                trial.on.convolve(
                        trial.normal(inRows, channels),
                        weights,
                        new Taps(count, stride, dilation, padding),
                        epilogue,
                        out);
                return out;
            });
        }
    }

    @ParameterizedTest
    @EnumSource
    void embeddingMatches(Precision precision) {
        assertMatches(weightTolerance(precision), trial -> {
            Tensor out = trial.output(90, 96);
            trial.on.embed(trial.weights(77, 96, precision), trial.indices(90, 77), out);
            return out;
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 13, 64, 207, 4098})
    void rowOperationsMatch(int cols) {
        int rows = 11;
        assertMatches(0, trial -> {
            Tensor out = trial.output(rows, cols);
            trial.on.gather(trial.normal(5, cols), trial.indices(rows, 5), out);
            return out;
        });
        assertMatches(EXACT, trial -> {
            Tensor out = trial.output(rows, cols);
            trial.on.rmsNorm(trial.normal(rows, cols, 0.01), trial.normal(1, cols), 1e-5f, out);
            return out;
        });
        assertMatches(EXACT, trial -> {
            Tensor out = trial.output(rows, cols);
            trial.on.layerNorm(
                    trial.normal(rows, cols, 0.01), trial.normal(1, cols), trial.normal(1, cols), 1e-5f, out);
            return out;
        });
        assertMatches(EXACT, trial -> {
            Tensor out = trial.normal(rows, cols);
            trial.on.add(trial.normal(rows, cols), out, out);
            trial.on.leakyRelu(out, 0.1f, 1 / 3f, out);
            return out;
        });
        for (double deviation : new double[] {1, 100}) {
            assertMatches(EXACT, trial -> {
                Tensor out = trial.output(rows, cols);
                trial.on.swiGlu(trial.normal(rows, 2 * cols, deviation), out);
                return out;
            });
            assertMatches(EXACT, trial -> {
                Tensor out = trial.output(rows, cols);
                trial.on.gatedTanh(trial.normal(rows, 2 * cols, deviation), out);
                return out;
            });
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {6, 64, 80, 128})
    void rotationMatches(int headSize) {
        assertMatches(EXACT, trial -> {
            Tensor heads = trial.normal(7, 3 * headSize);
            trial.on.rotate(heads, trial.normal(20, headSize), trial.indices(7, 20));
            return heads;
        });
    }

    /** Three sequences on scattered pages are prefilled in one batch with padding, and then take one more token. */
    @ParameterizedTest
    @CsvSource({"15,5,64", "2,2,64", "4,2,128", "3,1,20", "32,1,8"})
    void causalAttentionOverPagesMatches(int heads, int kvHeads, int headSize) {
        int[] lengths = {1, 97, 32};
        assertMatches(cacheTolerance(), trial -> {
            KvCache cache = trial.on.kvCache(10, kvHeads, headSize);
            Tensor table = trial.on.ints(3, 4);
            trial.on.write(new int[] {9, 0, 0, 0, 4, 5, 1, 7, 2, 0, 0, 0}, table);
            int[] sequences = IntStream.range(0, 132)
                    .map(r -> r < 1 ? 0 : r < 98 ? 1 : r < 130 ? 2 : KvRows.PADDING)
                    .toArray();
            int[] positions = IntStream.range(0, 132)
                    .map(r -> r < 1 ? r : r < 98 ? r - 1 : r < 130 ? r - 98 : 0)
                    .toArray();
            Tensor out = trial.output(132 + 4, heads * headSize);
            attendCausally(trial, cache, table, sequences, positions, out.firstRows(132));
            int[] next = {lengths[2], 0, lengths[0], lengths[1]};
            attendCausally(trial, cache, table, new int[] {2, KvRows.PADDING, 0, 1}, next, out.rowRange(132, 4));
            return out;
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {20, 64, 128})
    void aSequenceGoesOnFromACopiedPage(int headSize) {
        assertMatches(cacheTolerance(), trial -> {
            KvCache cache = trial.on.kvCache(3, 2, headSize);
            Tensor table = trial.column(2, 1);
            Tensor out = trial.output(32, 4 * headSize);
            attendCausally(
                    trial, cache, table, new int[30], IntStream.range(0, 30).toArray(), out.firstRows(30));
            trial.on.copyPage(cache, 2, 1);
            trial.on.copyPage(cache, 2, 2);
            attendCausally(trial, cache, table, new int[] {1, 0}, new int[] {19, 30}, out.rowRange(30, 2));
            return out;
        });
    }

    private static void attendCausally(
            Trial trial, KvCache cache, Tensor table, int[] sequences, int[] positions, Tensor out) {
        Tensor visible = trial.column(IntStream.of(positions).map(p -> p + 1).toArray());
        var rows = new KvRows(trial.column(sequences), trial.column(positions), visible, table);
        int width = cache.heads() * cache.headSize();
        trial.on.store(trial.normal(rows.count(), width), trial.normal(rows.count(), width), rows, cache);
        trial.on.attend(trial.normal(rows.count(), out.cols(), 2), rows, cache, out);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4, 75})
    void attentionOverAWholeSequenceMatches(int queries) {
        int length = 700;
        assertMatches(cacheTolerance(), trial -> {
            int pages = KvCache.pagesFor(length);
            KvCache cache = trial.on.kvCache(pages, 2, 64);
            Tensor table = trial.column(IntStream.range(0, pages).toArray()).reshape(1, pages);
            Tensor visible =
                    trial.column(IntStream.generate(() -> length).limit(length).toArray());
            Tensor positions = trial.column(IntStream.range(0, length).toArray());
            var rows = new KvRows(trial.on.ints(length, 1), positions, visible, table);
            trial.on.store(trial.normal(length, 128), trial.normal(length, 128), rows, cache);
            Tensor out = trial.output(queries, 128);
            trial.on.attend(trial.normal(queries, 128, 2), rows.firstRows(queries), cache, out);
            return out;
        });
    }

    @ParameterizedTest
    @CsvSource({"3,1,1", "207,0,1", "207,1,1", "207,0.7,0.9", "4098,1.3,0.3", "49152,0.8,0.95", "50,1,0.0001"})
    void samplingDrawsTheSameTokens(int vocabulary, float temperature, float topP) {
        int rows = vocabulary > 5000 ? 6 : 60;
        Function<Backend, int[]> draws = backend -> {
            Trial trial = new Trial(backend);
            Tensor settings = trial.output(rows, 2);
            for (int r = 0; r < rows; r++) {
                backend.write(new float[] {temperature, topP}, settings.rowRange(r, 1));
            }
            Tensor out = backend.ints(rows, 1);
            backend.sample(trial.normal(rows, vocabulary, 2), settings, trial.indices(rows, Integer.MAX_VALUE), out);
            int[] tokens = new int[rows];
            backend.read(out, tokens);
            return tokens;
        };
        try (Backend backend = open()) {
            assertThat(draws.apply(backend)).isEqualTo(draws.apply(new ReferenceBackend()));
        }
    }

    @ParameterizedTest
    @CsvSource({"1,50,0.9,1", "65,50,0,1.5", "2049,50,0.9,1.05", "2048,3,2,1", "4096,1,0.9,3", "700,9999,1,2"})
    void drawingCodesGivesTheSameIdsAndRemembersThem(int ids, int k, float temperature, float penalty) {
        int rows = 12;
        int words = TopK.seenColumns(ids);
        assertSameIntegers(trial -> {
            Tensor all = trial.indices(rows * (2 + words), Integer.MAX_VALUE).reshape(rows, 2 + words);
            Tensor logits = trial.normal(rows, ids, 2);
            trial.on.write(
                    new float[] {Float.NEGATIVE_INFINITY}, logits.firstRows(1).colRange(ids - 1, 1));
            Tensor seen = penalty == 1 ? null : all.colRange(2, words);
            trial.on.drawCode(
                    logits, new TopK(k, temperature, penalty), all.colRange(0, 1), seen, 7, all.colRange(1, 1));
            return all;
        });
    }

    @Test
    void addingEmbeddingsMatches() {
        assertMatches(weightTolerance(Precision.FLOAT), trial -> {
            Tensor x = trial.normal(3, 77);
            Tensor ids = trial.column(9, 4, 4, 40, 9, -1, 0, -1, 9, -1, -1, -1).reshape(3, 4);
            trial.on.addEmbeddings(trial.weights(41, 77, Precision.FLOAT), ids.colRange(1, 3), x);
            return x;
        });
    }

    @ParameterizedTest
    @CsvSource({"1,0", "7,7", "324,36", "1024,1"})
    void rollingMatches(int cols, int by) {
        assertSameIntegers(trial -> {
            Tensor all = trial.indices(4 * (cols + 2), 1000).reshape(4, cols + 2);
            trial.on.roll(all.firstRows(3).colRange(1, cols), by);
            return all;
        });
    }

    private void assertSameIntegers(Function<Trial, Tensor> scenario) {
        Function<Backend, int[]> result = backend -> {
            Tensor tensor = scenario.apply(new Trial(backend));
            int[] values = new int[(int) tensor.size()];
            backend.read(tensor, values);
            return values;
        };
        try (Backend backend = open()) {
            assertThat(result.apply(backend)).isEqualTo(result.apply(new ReferenceBackend()));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 300})
    void scatteredAddingMatches(int count) {
        assertMatches(EXACT, trial -> {
            Tensor x = trial.normal(7, 207);
            // 7 and 207 share no factor, so no cell comes twice.
            int[] cells = IntStream.range(0, count)
                    .flatMap(i -> IntStream.of((i + 3) % 7, 5 * i % 207))
                    .toArray();
            trial.on.scatterAdd(trial.normal(count, 1), trial.column(cells).reshape(count, 2), x);
            return x;
        });
    }

    /** The rules are a view with gaps, and their figures are small, so that every verdict and stop comes up. */
    @Test
    void stopsAreSteeredAndAdvancedAlike() {
        int rows = 300;
        int[] start = new int[rows * StopRule.COLUMNS];
        for (int r = 0; r < rows; r++) {
            new StopRule(
                            List.of(StopRule.Kind.values()).get(r % 3),
                            r % 4,
                            r % 7,
                            r % 5,
                            new StopRule.Rhythm(3, 1, r % 2, 2, 9))
                    .write(StopRule.Progress.START, start, r);
        }
        List<List<Object>> seen = new ArrayList<>();
        try (Backend backend = open()) {
            for (Trial trial : List.of(new Trial(new ReferenceBackend()), new Trial(backend))) {
                Tensor rules = trial.on.ints(rows, StopRule.COLUMNS + 2).colRange(1, StopRule.COLUMNS);
                trial.on.write(start, rules);
                List<Object> steps = new ArrayList<>();
                for (int step = 0; step < 14; step++) {
                    Tensor logits = trial.normal(rows, step == 8 ? 300 : 9);
                    trial.on.steerStop(rules, 7, logits);
                    trial.on.advanceStop(trial.indices(rows, 9), 7, trial.column(2, 1, 0, 2, 1), rules);
                    int[] cells = new int[start.length];
                    trial.on.read(rules, cells);
                    steps.addAll(List.of(trial.read(logits), cells));
                }
                trial.assertBordersUntouched();
                seen.add(steps);
            }
        }
        assertThat(seen.getLast()).containsExactlyElementsOf(seen.getFirst());
        int[] last = (int[]) seen.getLast().getLast();
        assertThat(IntStream.range(0, rows)
                        .mapToObj(r -> StopRule.Progress.read(last, r).stop()))
                .contains(StopRule.Stop.values());
    }

    /** Row 2 is all ties. */
    @ParameterizedTest
    @CsvSource({"3,3", "207,0", "207,1", "4098,20", "49152,5"})
    void logprobsMatchAndNameTheSameTokens(int vocabulary, int top) {
        List<int[]> named = new ArrayList<>();
        assertMatches(EXACT, trial -> {
            Tensor logits = trial.normal(4, vocabulary, 4);
            trial.on.write(new float[vocabulary], logits.rowRange(2, 1));
            Tensor tokens = trial.on.ints(3, top + 2).colRange(1, top + 1);
            Tensor out = trial.output(3, top + 1);
            trial.on.logprobs(logits, trial.indices(4, vocabulary), trial.column(3, 0, 2), tokens, out);
            named.add(new int[3 * (top + 1)]);
            trial.on.read(tokens, named.getLast());
            return out;
        });
        assertThat(named.getLast()).isEqualTo(named.getFirst());
    }

    @Test
    void aRecordedStepRunsOnWhatItsTensorsHoldNow() {
        assertMatches(weightTolerance(Precision.FLOAT), trial -> {
            Tensor x = trial.normal(2, 64);
            Tensor out = trial.output(2, 40);
            Weights weights = trial.weights(40, 64, Precision.FLOAT);
            Runnable step = trial.on.record(() -> trial.on.linear(x, weights, Epilogue.NONE, out));
            step.run();
            trial.on.add(x, trial.normal(2, 64), x);
            step.run();
            return out;
        });
    }

    @Test
    void aWrongShapeIsRefusedBeforeAnyKernelRuns() {
        try (Backend backend = open()) {
            Trial trial = new Trial(backend);
            Weights weights = trial.weights(8, 32, Precision.FLOAT);
            assertThatThrownBy(() -> backend.linear(trial.normal(2, 31), weights, Epilogue.NONE, trial.output(2, 8)))
                    .hasMessage("expected FLOAT [2 × 32], got FLOAT [2 × 31]");
        }
    }

    /** Runs {@code scenario} on both back ends and compares the tensor that it returns, element by element. */
    @Override
    protected void assertMatches(double tolerance, Function<Trial, Tensor> scenario) {
        Trial reference = new Trial(new ReferenceBackend());
        float[] expected = reference.read(scenario.apply(reference));
        try (Backend backend = open()) {
            Trial trial = new Trial(backend);
            float[] actual = trial.read(scenario.apply(trial));
            double largest = 0;
            double worst = 0;
            for (int i = 0; i < expected.length; i++) {
                largest = Math.max(largest, Math.abs(expected[i]));
                worst = Math.max(worst, Math.abs(actual[i] - expected[i]));
            }
            assertThat(worst / largest)
                    .as("worst error over largest value")
                    .isNotNaN()
                    .isLessThanOrEqualTo(tolerance);
            trial.assertBordersUntouched();
        }
    }
}
