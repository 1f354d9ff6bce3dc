package dev.antiphon.thinker.generation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.cpu.CpuDevice;
import dev.antiphon.engine.serving.Piece;
import dev.antiphon.engine.serving.StepLoop;
import dev.antiphon.models.Checkpoint;
import dev.antiphon.thinker.generation.Sequence.Odds;
import dev.antiphon.thinker.generation.Sequence.Settings;
import dev.antiphon.thinker.generation.Sequence.Token;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Penalties and logprobs, on the small random checkpoint, all of whose logits are stored. */
class ModelRunnerTest {
    private static final int[] TOKENS = References.ints(References.TINY.get("tokens"));
    private static final Penalties PENALTIES = new Penalties(0.3f, 0.6f, Map.of(7, 2.5f, 11, -100f));

    private final Backend backend = new CpuDevice().open();
    private final Capacity capacity = new Capacity(4, 48, 6, 128);
    private final TokenScheduler scheduler = new TokenScheduler(capacity, Set.of());
    private final Set<Sequence> preempted = new HashSet<>();
    private final Llama model = load();
    private final ModelRunner runner = new ModelRunner(backend, model, capacity, true);

    @AfterEach
    void close() {
        backend.close();
    }

    /** Each prompt after the first starts from the prefix cache. */
    @Test
    void logprobsAreTheLogSoftmaxOfTransformersLogitsWhateverTheSampling() {
        int[] positions = References.ints(References.TINY.get("positions"));
        double largest = 0;
        for (int i = 0; i < positions.length; i++) {
            Sequence sequence = add(positions[i] + 1, new Settings(0.7f, 0.8f, i, 1, false, PENALTIES, 21));
            runAll();
            double[] logits = References.TINY
                    .get("logits")
                    .get(i)
                    .valueStream()
                    .mapToDouble(JsonNode::asDouble)
                    .toArray();
            double logTotal = Math.log(Arrays.stream(logits).map(Math::exp).sum());
            Token token = tokens(sequence).getFirst();
            assertThat(token.odds().getFirst().token()).isEqualTo(token.id());
            assertThat(token.odds().stream().skip(1).map(Odds::token))
                    .isEqualTo(IntStream.range(0, logits.length)
                            .boxed()
                            .sorted(Comparator.comparingDouble(id -> -logits[id]))
                            .limit(20)
                            .toList());
            for (Odds odds : token.odds()) {
                largest = Math.max(largest, Math.abs(odds.logprob() - (logits[odds.token()] - logTotal)));
            }
            assertThat(sequence.reused).isEqualTo(i == 0 ? 0 : positions[i - 1] + 1);
        }
        System.out.printf("logprobs differ by at most %.2g%n", largest);
        assertThat(largest).isLessThan(1e-4);
    }

    @Test
    void eachGreedyTokenIsTheBestByOpenAisFormula() {
        Sequence penalised = add(20, new Settings(0, 1, 0, 60, false, PENALTIES, 0));
        runAll();
        int[] counts = new int[50];
        int changed = 0;
        for (int length = 20; length < penalised.length(); length++) {
            scheduler.add(new Sequence(penalised.tokens(0, length), new Settings(0, 1, 0, 1, false)));
            runAll();
            float[] logits = new float[counts.length];
            backend.read(model.logits().firstRows(1), logits);
            int best = best(id -> logits[id]
                    - counts[id] * 0.3
                    - (counts[id] > 0 ? 0.6 : 0)
                    + (id == 7 ? 2.5 : 0)
                    - (id == 11 ? 100 : 0));
            assertThat(penalised.token(length)).isEqualTo(best);
            changed += best == best(id -> logits[id]) ? 0 : 1;
            counts[best]++;
        }
        assertThat(changed).isGreaterThan(10);
    }

    /** Four replies of three pages do not fit in six. The plain one lies between two that are drawn again. */
    @Test
    void repliesAreTheSameAloneAndPreemptedInAMixedBatch() {
        List<Settings> settings = List.of(
                new Settings(0.9f, 0.9f, 1, 70, false, PENALTIES, 0),
                new Settings(0.9f, 0.9f, 2, 70, false),
                new Settings(0.9f, 0.9f, 3, 70, false, new Penalties(-0.1f, 2, Map.of()), 6),
                new Settings(0.9f, 0.9f, 4, 70, false, Penalties.NONE, 1));
        List<Sequence> together = settings.stream().map(each -> add(10, each)).toList();
        runAll();
        assertThat(preempted).contains(together.get(2), together.get(3));
        for (Sequence crowded : together) {
            Sequence alone = add(10, crowded.settings);
            runAll();
            assertThat(tokens(crowded))
                    .hasSize(70)
                    .allMatch(token -> token.odds().size() == crowded.settings.logprobs())
                    .usingRecursiveComparison()
                    .withEqualsForType((a, b) -> Math.abs(a - b) < 1e-4, Float.class)
                    .isEqualTo(tokens(alone));
        }
    }

    /** The step that is given up has copied part of a cached page, and has written its rows. */
    @Timeout(60)
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void speechInterruptsALongStepUnlessItStartsAlikeAndBothRepliesAreUnchanged(boolean alike)
            throws InterruptedException {
        var settings = new Settings(0.9f, 1, 1, 5, false);
        add(10, settings);
        runAll();
        int[] spoken = alike ? Arrays.copyOf(TOKENS, 45) : new int[] {4, 5, 6};
        var speech = new Sequence(spoken, new Settings(0, 1, 0, 5, true));
        var lengthy = new Sequence(Arrays.copyOf(TOKENS, 70), settings);
        var loop = new AtomicReference<StepLoop<Sequence>>();
        List<Sequence> completed = new CopyOnWriteArrayList<>();
        var arrived = new AtomicBoolean();
        Function<List<Piece<Sequence>>, List<Drawn>> run = step -> {
            List<Drawn> drawn = runner.run(step);
            if (!arrived.getAndSet(true)) {
                loop.get().add(speech);
            }
            ComputePool.checkpoint();
            completed.add(step.getFirst().sequence());
            return drawn;
        };
        try (var pool = new ComputePool(1);
                var steps = new StepLoop<>("steps", scheduler, run, pool, 4)) {
            loop.set(steps);
            steps.add(lengthy);
            while (!lengthy.events.contains(Sequence.Ended.LENGTH) || !speech.events.contains(Sequence.Ended.LENGTH)) {
                Thread.sleep(1);
            }
        }
        assertThat(completed.getFirst()).isEqualTo(alike ? lengthy : speech);
        for (Sequence sequence : List.of(speech, lengthy)) {
            var alone = new Sequence(sequence.tokens(0, sequence.promptLength), sequence.settings);
            var fresh = new TokenScheduler(capacity, Set.of());
            fresh.add(alone);
            for (var step = fresh.schedule(); !step.isEmpty(); step = fresh.schedule()) {
                fresh.complete(step, runner.run(step));
            }
            assertThat(tokens(sequence)).isEqualTo(tokens(alone));
        }
    }

    private Llama load() {
        LlamaConfig config = LlamaConfig.read(References.tiny());
        try (Checkpoint checkpoint = Checkpoint.open(References.tiny())) {
            return new Llama(
                    backend, config, LlamaWeights.load(checkpoint, config, backend, Precision.FLOAT), capacity);
        }
    }

    private Sequence add(int promptLength, Settings settings) {
        var sequence = new Sequence(Arrays.copyOf(TOKENS, promptLength), settings);
        scheduler.add(sequence);
        return sequence;
    }

    private void runAll() {
        Set<Sequence> started = new HashSet<>();
        for (List<Piece<Sequence>> step = scheduler.schedule(); !step.isEmpty(); step = scheduler.schedule()) {
            started.stream()
                    .filter(sequence -> sequence.pages.isEmpty() && !sequence.isFull())
                    .forEach(preempted::add);
            step.forEach(piece -> started.add(piece.sequence()));
            scheduler.complete(step, runner.run(step));
        }
    }

    private static List<Token> tokens(Sequence sequence) {
        return sequence.events.stream()
                .filter(Token.class::isInstance)
                .map(Token.class::cast)
                .toList();
    }

    private static int best(ToDoubleFunction<Integer> score) {
        return IntStream.range(0, 50)
                .boxed()
                .max(Comparator.comparingDouble(score))
                .orElseThrow();
    }
}
