package dev.antiphon.engine.cuda;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.DeviceException;
import dev.antiphon.engine.Epilogue;
import dev.antiphon.engine.HostMatrix;
import dev.antiphon.engine.KvCache;
import dev.antiphon.engine.KvRows;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.Tensor;
import dev.antiphon.engine.Trial;
import dev.antiphon.engine.Weights;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Graphs, threads and memory. */
class CudaStreamTest {
    private static final int STEPS = 40;
    private static final int WIDTH = 128;
    private static final int VOCABULARY = 1000;

    @BeforeEach
    void requireGpu() {
        TestGpu.require();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 8, 256})
    void aReplayedDecodeStepDrawsTheTokensOfALaunchedOne(int rows) {
        try (Backend backend = TestGpu.open()) {
            int[] launched = decode(backend, rows, step -> step);
            assertThat(backend.graphReplays()).isZero();
            assertThat(decode(backend, rows, backend::record)).isEqualTo(launched);
            assertThat(backend.graphReplays()).isEqualTo(STEPS);
            assertThat(IntStream.of(launched).distinct()).hasSizeGreaterThan(STEPS / 2);
        }
    }

    @Test
    void anotherBackEndMayOpenWorkAndCloseInTheMiddleOfARecording() {
        int[] expected = decodeAlone();
        try (Backend backend = TestGpu.open()) {
            UnaryOperator<Runnable> interrupted = step -> backend.record(() -> {
                step.run();
                assertThat(onNewThread(CudaStreamTest::decodeAlone).join()).isEqualTo(expected);
            });
            assertThat(decode(backend, 8, interrupted)).isEqualTo(expected);
        }
    }

    @Test
    void backEndsOnSeveralThreadsDoNotDisturbEachOther() {
        int[] expected = decodeAlone();
        List<CompletableFuture<List<int[]>>> threads = IntStream.range(0, 6)
                .mapToObj(_ -> onNewThread(
                        () -> IntStream.range(0, 5).mapToObj(_ -> decodeAlone()).toList()))
                .toList();
        assertThat(threads.stream().flatMap(thread -> thread.join().stream()))
                .allSatisfy(tokens -> assertThat(tokens).isEqualTo(expected));
    }

    @Test
    void aBackEndMovesBetweenThreadsAndReadsAnothersWeights() {
        try (Backend maker = TestGpu.open();
                Backend user = onNewThread(TestGpu::open).join()) {
            Tensor out = onNewThread(() -> user.floats(1, 1)).join();
            Weights weights = maker.weights(HostMatrix.of(1, 2, new float[] {2, 3}), Precision.FLOAT);
            Tensor x = maker.constant(HostMatrix.of(1, 2, new float[] {10, 100}));
            user.linear(x, weights, Epilogue.NONE, out);
            assertThat(onNewThread(() -> new Trial(user).read(out)).join()).containsExactly(320);
        }
    }

    @Test
    void aStepThatReadsIsRefusedAndTheBackEndLivesOn() {
        try (Backend backend = TestGpu.open()) {
            Tensor x = backend.constant(HostMatrix.of(1, 1, new float[] {1}));
            assertThatThrownBy(() -> backend.record(() -> backend.read(x, new float[1])))
                    .hasMessage("a recorded step must not allocate, read or write");

            Runnable doubling = backend.record(() -> backend.add(x, x, x));
            doubling.run();
            backend.record(doubling).run();
            assertThat(new Trial(backend).read(x)).containsExactly(4);
        }
    }

    @Test
    void runningOutOfMemoryIsOneClearLineAndTheBackEndLivesOn() {
        try (Backend backend = TestGpu.open()) {
            assertThatThrownBy(() -> backend.floats(1 << 20, 1 << 20))
                    .isInstanceOf(DeviceException.class)
                    .hasMessageStartingWith("the GPU ran out of memory while allocating 4194304 MiB");
            assertThat(new Trial(backend).read(backend.floats(1, 2))).containsExactly(0, 0);
        }
    }

    @Test
    void aClosedBackEndRefusesToReplay() {
        Backend backend = TestGpu.open();
        Tensor x = backend.floats(1, 1);
        Runnable step = backend.record(() -> backend.add(x, x, x));
        backend.close();
        assertThatThrownBy(step::run).hasMessage("the back end is closed");
    }

    private static <T> CompletableFuture<T> onNewThread(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, Thread.ofPlatform()::start).orTimeout(120, SECONDS);
    }

    private static int[] decodeAlone() {
        try (Backend backend = TestGpu.open()) {
            return decode(backend, 8, backend::record);
        }
    }

    /** The tokens of a one-layer model that feeds on its own draws, with its step wrapped by {@code prepare}. */
    private static int[] decode(Backend on, int count, UnaryOperator<Runnable> prepare) {
        Trial trial = new Trial(on);
        int pagesEach = 8;
        Weights table = trial.weights(VOCABULARY, WIDTH, Precision.FLOAT);
        Weights head = trial.weights(VOCABULARY, WIDTH, Precision.FLOAT);
        KvCache cache = on.kvCache(count * pagesEach, 2, WIDTH / 2);
        Tensor pages = trial.column(IntStream.range(0, cache.pages()).toArray()).reshape(count, pagesEach);
        Tensor sequences = trial.column(IntStream.range(0, count).toArray());
        var rows = new KvRows(sequences, on.ints(count, 1), on.ints(count, 1), pages);
        Tensor tokens = trial.indices(count, VOCABULARY);
        Tensor gain = trial.normal(1, WIDTH);
        Tensor x = on.floats(count, WIDTH);
        Tensor y = on.floats(count, WIDTH);
        Tensor logits = on.floats(count, VOCABULARY);
        float[] temperatureAndTopP = new float[2 * count];
        Arrays.fill(temperatureAndTopP, 0.9f);
        Tensor settings = on.constant(HostMatrix.of(count, 2, temperatureAndTopP));

        Runnable step = prepare.apply(() -> {
            on.embed(table, tokens, x);
            on.store(x, x, rows, cache);
            on.attend(x, rows, cache, y);
            on.rmsNorm(y, gain, 1e-5f, x);
            on.linear(x, head, Epilogue.NONE, logits);
            on.sample(logits, settings, rows.positions(), tokens);
        });
        int[] drawn = new int[STEPS * count];
        int[] column = new int[count];
        for (int position = 0; position < STEPS; position++) {
            Arrays.fill(column, position);
            on.write(column, rows.positions());
            Arrays.fill(column, position + 1);
            on.write(column, rows.visible());
            step.run();
            on.read(tokens, column);
            System.arraycopy(column, 0, drawn, position * count, count);
        }
        return drawn;
    }
}
