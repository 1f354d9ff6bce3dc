package dev.antiphon.engine.layers;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.Devices;
import dev.antiphon.engine.HostMatrix;
import dev.antiphon.engine.KvCache;
import dev.antiphon.engine.KvRows;
import dev.antiphon.engine.KvType;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.Tensor;
import dev.antiphon.engine.Trial;
import dev.antiphon.engine.Weights;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;

/** Times a decode step on a GPU, from the embedding to the token read back, on random weights of Qwen3-0.6B's shape. */
public final class StackBenchmark {
    private static final StackShape SHAPE =
            new StackShape(28, 1024, 3072, 16, 8, 128, 1e-6f, Rotary.unscaled(1e6), true, false);
    private static final int VOCABULARY = 151_936;
    private static final int CONTEXT = 256;
    private static final int[] BATCHES = {1, 4, 8, 16, 32, 64};
    private static final int MOST = 64;
    private static final int RUNS = 60;

    private StackBenchmark() {}

    public static void main(String[] args) {
        try (Device device = Devices.open("cuda");
                Backend backend = device.open()) {
            var source = new RandomWeights();
            var weights = StackWeights.load(source, "", SHAPE, backend, Precision.FLOAT);
            Weights table = backend.weights(source.matrix("table", VOCABULARY, SHAPE.width()), Precision.FLOAT);
            System.out.println(device.description() + ", " + CONTEXT + " tokens of context; median ms a step");
            for (KvType type : new KvType[] {KvType.BFLOAT16, KvType.FP8}) {
                var room = new DecoderStack.Room(MOST, MOST * KvCache.pagesFor(CONTEXT), 4096, type);
                var stack = new DecoderStack(backend, weights, room);
                for (int batch : BATCHES) {
                    report(new Trial(backend), stack, table, batch, type);
                }
            }
        }
    }

    private static void report(Trial trial, DecoderStack stack, Weights table, int batch, KvType type) {
        Backend backend = trial.on;
        Tensor pages = backend.ints(batch, KvCache.pagesFor(4096));
        backend.write(
                IntStream.range(0, batch * KvCache.pagesFor(CONTEXT)).toArray(),
                pages.colRange(0, KvCache.pagesFor(CONTEXT)));
        var rows = new KvRows(
                trial.column(IntStream.range(0, batch).toArray()),
                trial.column(IntStream.range(0, batch).map(_ -> CONTEXT - 1).toArray()),
                trial.column(IntStream.range(0, batch).map(_ -> CONTEXT).toArray()),
                pages);
        Tensor tokens = trial.indices(batch, VOCABULARY);
        Tensor x = backend.floats(batch, SHAPE.width());
        Tensor logits = backend.floats(batch, VOCABULARY);
        Tensor greedy = backend.floats(batch, 2);
        Tensor drawn = backend.ints(batch, 1);
        Runnable step = () -> {
            backend.embed(table, tokens, x);
            stack.forward(x, rows);
            stack.predict(x, table, logits);
            backend.sample(logits, greedy, tokens, drawn);
        };
        double eager = medianMillis(step, backend, drawn);
        double replayed = medianMillis(backend.record(step), backend, drawn);
        System.out.printf(
                "%-8s batch %2d: %.3f replayed, %.3f eager; %.2f TB/s replayed%n",
                type.label(), batch, replayed, eager, leastBytes(batch, type) / replayed / 1e9);
    }

    /** Each matrix, key and value read once. */
    private static long leastBytes(int batch, KvType type) {
        long layerRows = 2L * SHAPE.queryWidth() + 2L * SHAPE.kvWidth() + 3L * SHAPE.feedForward();
        long weights = (SHAPE.layers() * layerRows + VOCABULARY) * SHAPE.width();
        long keysAndValues = 2L * SHAPE.layers() * batch * CONTEXT * SHAPE.kvWidth();
        return weights * Short.BYTES + keysAndValues * type.bytes();
    }

    private static double medianMillis(Runnable step, Backend backend, Tensor drawn) {
        double[] millis = new double[RUNS];
        for (int run = 0; run < RUNS; run++) {
            long start = System.nanoTime();
            step.run();
            backend.read(drawn, new int[drawn.rows()]);
            millis[run] = (System.nanoTime() - start) / 1e6;
        }
        Arrays.sort(millis);
        return millis[RUNS / 2];
    }

    /** Rows are windows on one pool of numbers, which is quicker than drawing them all. */
    private static final class RandomWeights implements WeightSource {
        private final Random random = new Random(1);
        private final float[] pool = new float[1 << 16];

        RandomWeights() {
            for (int i = 0; i < pool.length; i++) {
                pool[i] = (float) random.nextGaussian(0, 0.03);
            }
        }

        @Override
        public boolean has(String name) {
            return !name.endsWith(".bias");
        }

        @Override
        public HostMatrix matrix(String name, int rows, int cols) {
            float[] values = new float[rows * cols];
            for (int row = 0; row < rows; row++) {
                System.arraycopy(pool, random.nextInt(pool.length - cols), values, row * cols, cols);
            }
            return HostMatrix.of(rows, cols, values);
        }
    }
}
