package dev.antiphon.engine.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.BackendContract;
import dev.antiphon.engine.Epilogue;
import dev.antiphon.engine.Fusions.HeadNorms;
import dev.antiphon.engine.Fusions.Norm;
import dev.antiphon.engine.Fusions.Projection;
import dev.antiphon.engine.HostMatrix;
import dev.antiphon.engine.KvCache;
import dev.antiphon.engine.KvRows;
import dev.antiphon.engine.KvType;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.ReferenceBackend;
import dev.antiphon.engine.Taps;
import dev.antiphon.engine.Tensor;
import dev.antiphon.engine.Trial;
import dev.antiphon.engine.Weights;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The contract, and then the models' own sizes. Those cases use weights, keys and values that bfloat16 holds exactly,
 * so that its rounding hides no other error.
 */
class CudaBackendTest extends BackendContract {
    private static final double BFLOAT16 = 1e-2;
    private static final double SIXTEEN_BITS = 2e-5;

    @BeforeEach
    void requireGpu() {
        TestGpu.require();
    }

    @Override
    protected Backend open() {
        return TestGpu.open();
    }

    @Override
    protected double weightTolerance(Precision precision) {
        return BFLOAT16;
    }

    @Override
    protected double cacheTolerance() {
        return BFLOAT16;
    }

    /** The input is aligned, as the contract's never is. The last case takes two bands. */
    @ParameterizedTest
    @CsvSource({
        "1,576,49152",
        "1,13,9",
        "2,2560,960",
        "2,1029,77",
        "5,960,2560",
        "8,3072,1024",
        "9,2056,17",
        "16,1024,1000",
        "16,1024,4096",
        "17,64,64",
        "31,1000,6150",
        "100,96,8200",
        "9000,40,96",
        "256,1024,576",
        "60,24,151936"
    })
    void aProductLosesOnlyTheRoundingOfItsWeights(int rows, int inputs, int outputs) {
        assertMatches(SIXTEEN_BITS, trial -> {
            Tensor x = alignedNormal(trial, rows, inputs);
            Weights weights = trial.on.weights(exactInBfloat16(outputs, inputs), Precision.FLOAT);
            Tensor out = trial.normal(rows, outputs);
            trial.on.linear(
                    x,
                    weights,
                    Epilogue.biased(trial.normal(1, outputs))
                            .then(Epilogue.Activation.GELU)
                            .plus(out),
                    out);
            return out;
        });
    }

    /** An aligned input takes one kernel. Otherwise the last case takes two bands. */
    @ParameterizedTest
    @CsvSource({"3000,80,48,3,2,1", "400,256,64,7,1,12", "5,8,20,5,1,2", "50000,1,5,3,1,1", "80000,32,1,7,1,3"})
    void aLongConvolutionLosesOnlyTheRoundingOfItsWeights(
            int rows, int channels, int outputs, int count, int stride, int dilation) {
        for (boolean aligned : new boolean[] {false, true}) {
            assertMatches(SIXTEEN_BITS, trial -> {
                Weights weights = trial.on.weights(exactInBfloat16(outputs, count * channels), Precision.FLOAT);
                Taps taps = new Taps(count, stride, dilation, count / 2 * dilation);
                Tensor x = aligned ? alignedNormal(trial, rows, channels) : trial.normal(rows, channels);
                Tensor out = trial.output(rows / stride, outputs);
                trial.on.convolve(x, weights, taps, Epilogue.NONE, out);
                return out;
            });
        }
    }

    /** Each sequence has {@code queries} rows at its end. All else that the pages hold is NaN. */
    @ParameterizedTest
    @CsvSource({
        // sequences, length, queries, heads, KV heads, head size
        "1,1500,1500,1,1,64",
        "1,1500,1,6,6,64",
        "1,4099,1,16,8,128",
        "250,70,1,9,3,64",
        "5,150,43,4,2,128",
        "3,200,21,6,2,80",
        "3,600,2,20,2,64",
        "100,40,3,16,8,128",
        "1,700,700,8,8,64",
        "2,45,45,3,1,7"
    })
    void attentionLosesOnlyTheRoundingOfTheCacheAndIgnoresStaleTokens(
            int sequences, int length, int queries, int heads, int kvHeads, int headSize) {
        int pagesEach = KvCache.pagesFor(length);
        int width = kvHeads * headSize;
        assertMatches(EXACT, trial -> {
            Backend on = trial.on;
            int pages = sequences * pagesEach;
            KvCache cache = on.kvCache(pages, kvHeads, headSize);
            int[] backwards = IntStream.range(0, pages).map(i -> pages - 1 - i).toArray();
            Tensor table = trial.column(backwards).reshape(sequences, pagesEach);

            Tensor stale = trial.output(pages * KvCache.PAGE_TOKENS, width);
            on.store(stale, stale, rowsOf(trial, table, 0, pagesEach * KvCache.PAGE_TOKENS), cache);
            Tensor both = on.constant(exactInBfloat16(sequences * length, 2 * width));
            on.store(both.colRange(0, width), both.colRange(width, width), rowsOf(trial, table, 0, length), cache);

            KvRows rows = rowsOf(trial, table, length - queries, queries);
            Tensor out = trial.output(rows.count(), heads * headSize);
            on.attend(trial.normal(rows.count(), out.cols(), 2), rows, cache, out);
            return out;
        });
    }

    /** An unaligned input takes several kernels, and so does the last case, for its size. */
    @ParameterizedTest
    @CsvSource({
        "1,1024,3072,true",
        "1,13,5,false",
        "3,2104,12,true",
        "8,576,100,true",
        "16,1024,36,true",
        "17,64,32,true",
        "16,1024,3072,true",
        "70,128,3075,true",
        "130,1024,1540,true"
    })
    void aNormAndASwiGluAreFusedWithTheirProduct(int rows, int inputs, int outputs, boolean aligned) {
        for (boolean gated : new boolean[] {false, true}) {
            assertMatches(2 * SIXTEEN_BITS, trial -> {
                Backend on = trial.on;
                Tensor x = aligned ? on.constant(exactInBfloat16(rows, inputs)) : trial.normal(rows, inputs, 30);
                var norm = new Norm(on.constant(HostMatrix.of(1, inputs, trial.read(trial.normal(1, inputs)))), 0.01f);
                var projection = new Projection(
                        on.weights(exactInBfloat16(2 * outputs, inputs), Precision.FLOAT),
                        trial.normal(1, 2 * outputs));
                Tensor wide = trial.output(rows, 2 * outputs);
                Tensor out = trial.output(rows, outputs);
                if (gated) {
                    on.fusions().normedSwiGlu(x, norm, projection, on.floats(rows, inputs), wide, out);
                    return out;
                }
                on.fusions().normedLinear(x, norm, projection, on.floats(rows, inputs), wide);
                return wide;
            });
        }
    }

    @ParameterizedTest
    @CsvSource({"16,8,128,true", "9,3,64,false", "4,1,80,true", "2,2,6,true"})
    void headsAreNormalisedRotatedAndStoredInOneKernel(int heads, int kvHeads, int size, boolean normalised) {
        assertMatches(BFLOAT16, trial -> {
            KvCache cache = trial.on.kvCache(4, kvHeads, size);
            KvRows rows = rowsOf(trial, trial.column(3, 1, 0, 2).reshape(2, 2), 0, 37);
            Tensor all = trial.normal(rows.count(), (heads + 2 * kvHeads) * size, 0.5);
            var norms = new HeadNorms(new Norm(trial.normal(1, size), 0.01f), new Norm(trial.normal(1, size), 0.1f));
            trial.on.fusions().rotateAndStore(all, normalised ? norms : null, trial.normal(37, size, 0.7), rows, cache);
            Tensor out = trial.output(rows.count(), heads * size);
            trial.on.attend(all.colRange(0, out.cols()), rows, cache, out);
            return out;
        });
    }

    /**
     * Each head of each token has a scale of its own, and values that are E4M3 numbers at that scale, subnormals and the
     * largest among them, but for an error that rounding removes. So the result is that of the exact numbers.
     */
    @ParameterizedTest
    @CsvSource({"1,700,1,128", "3,70,70,64", "2,45,3,7"})
    void anFp8CacheRoundsToTheNearestAndIgnoresStaleTokens(int sequences, int length, int queries, int headSize) {
        int pagesEach = KvCache.pagesFor(length);
        int pages = sequences * pagesEach;
        assertMatches(SIXTEEN_BITS, trial -> {
            Backend on = trial.on;
            boolean reference = on instanceof ReferenceBackend;
            KvCache cache = on.kvCache(pages + 1, 2, headSize, reference ? KvType.FLOAT32 : KvType.FP8);
            int[] order = IntStream.range(0, pages).toArray();
            Tensor table = trial.column(order).reshape(sequences, pagesEach);
            Tensor stale = trial.output(pages * KvCache.PAGE_TOKENS, 2 * headSize);
            on.store(stale, stale, rowsOf(trial, table, 0, pagesEach * KvCache.PAGE_TOKENS), cache);
            Tensor both = on.constant(nearE4m3(4 * sequences * length, headSize, reference ? 0 : 0.02))
                    .reshape(sequences * length, 4 * headSize);
            KvRows stored = rowsOf(trial, table, 0, length);
            on.store(both.colRange(0, 2 * headSize), both.colRange(2 * headSize, 2 * headSize), stored, cache);
            on.copyPage(cache, 0, pages);
            order[0] = pages;
            on.write(order, table);

            KvRows rows = rowsOf(trial, table, length - queries, queries);
            Tensor out = trial.output(rows.count(), 4 * headSize);
            on.attend(trial.normal(rows.count(), out.cols(), 2), rows, cache, out);
            return out;
        });
    }

    @ParameterizedTest
    @CsvSource({"0,1", "1,0.5"})
    void samplingCopesWithTiesMasksAndNan(float temperature, float topP) {
        int vocabulary = 151_936;
        float[] logits = new float[3 * vocabulary];
        Arrays.fill(logits, 0, 2 * vocabulary, Float.NEGATIVE_INFINITY);
        Arrays.fill(logits, 2 * vocabulary, 3 * vocabulary, Float.NaN);
        logits[vocabulary - 1] = -3;
        logits[vocabulary + 2047] = 1;
        logits[vocabulary + 2048] = 1;
        try (Backend backend = open()) {
            Tensor settings = backend.floats(3, 2);
            backend.write(new float[] {temperature, topP, 0, 1, temperature, topP}, settings);
            Tensor out = backend.ints(3, 1);
            backend.sample(backend.constant(HostMatrix.of(3, vocabulary, logits)), settings, backend.ints(3, 1), out);
            int[] tokens = new int[3];
            backend.read(out, tokens);
            assertThat(tokens).containsExactly(vocabulary - 1, 2047, 0);
        }
    }

    @Test
    void aRowLongerThanThePinnedBufferTravelsWhole() {
        assertMatches(0, trial -> trial.normal(2, 2 * Transfers.BUFFER_ELEMENTS + 3));
    }

    @Test
    void operationsOnNoRowsDoNothing() {
        assertMatches(0, trial -> {
            Tensor x = trial.normal(2, 8);
            Tensor none = trial.on.floats(0, 8);
            trial.on.write(new float[0], none);
            trial.on.add(none, none, x.firstRows(0));
            trial.on.linear(none, trial.weights(8, 8, Precision.FLOAT), Epilogue.NONE, x.firstRows(0));
            return x;
        });
    }

    private static Tensor alignedNormal(Trial trial, int rows, int cols) {
        Tensor x = trial.on.floats(rows, cols);
        trial.on.add(x, trial.normal(rows, cols), x);
        return x;
    }

    /** Causal rows for {@code count} positions from {@code first} of each sequence of {@code table}. */
    private static KvRows rowsOf(Trial trial, Tensor table, int first, int count) {
        int[] rows = IntStream.range(0, table.rows() * count).toArray();
        return new KvRows(
                trial.column(IntStream.of(rows).map(r -> r / count).toArray()),
                trial.column(IntStream.of(rows).map(r -> first + r % count).toArray()),
                trial.column(IntStream.of(rows).map(r -> first + r % count + 1).toArray()),
                table);
    }

    /** Each row starts with the largest E4M3 number, and the others are off by up to {@code error} of themselves. */
    private static HostMatrix nearE4m3(int rows, int cols, double error) {
        Random random = new Random(13);
        float[] values = new float[rows * cols];
        for (int r = 0; r < rows; r++) {
            double scale = random.nextDouble(0.002, 0.01);
            values[r * cols] = (float) (448 * scale);
            for (int c = 1; c < cols; c++) {
                int code = random.nextInt(126);
                double size = code < 8 ? Math.scalb((double) code, -9) : Math.scalb(8.0 + code % 8, code / 8 - 10);
                double sign = random.nextBoolean() ? 1 : -1;
                values[r * cols + c] = (float) (sign * size * scale * (1 + error * random.nextDouble(-1, 1)));
            }
        }
        return HostMatrix.of(rows, cols, values);
    }

    private static HostMatrix exactInBfloat16(int rows, int cols) {
        Random random = new Random(11);
        float[] values = new float[rows * cols];
        for (int i = 0; i < values.length; i++) {
            values[i] = random.nextInt(-128, 129) / 128f;
        }
        return HostMatrix.of(rows, cols, values);
    }
}
