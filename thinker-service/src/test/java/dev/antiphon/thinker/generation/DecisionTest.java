package dev.antiphon.thinker.generation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.cpu.CpuDevice;
import dev.antiphon.engine.serving.Piece;
import dev.antiphon.engine.serving.StepLoop;
import dev.antiphon.models.Checkpoint;
import dev.antiphon.thinker.generation.Probe.Spelling;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On the small random checkpoint, whose 50 tokens stand for nothing. */
@Timeout(60)
class DecisionTest {
    private static final int VOCABULARY = 50;
    private static final int MOST_SEQUENCES = 4;
    private static final int[] SHARED = new Random(1).ints(70, 0, VOCABULARY).toArray();

    /** Option 0 has two spellings. The others begin alike, and 3 is the start of 1 and 2. That takes four more probes. */
    private static final List<Spelling> SPELLINGS = List.of(
            new Spelling(0, new int[] {3}),
            new Spelling(0, new int[] {4, 9}),
            new Spelling(1, new int[] {5, 6, 7, 9}),
            new Spelling(2, new int[] {5, 6, 8}),
            new Spelling(3, new int[] {5}));

    private final Backend backend = new CpuDevice().open();
    private final ComputePool pool = new ComputePool(1);
    private final List<List<Piece<Sequence>>> steps = new CopyOnWriteArrayList<>();
    private volatile IntConsumer beforeStep = _ -> {};
    private Capacity capacity;
    private StepLoop<Sequence> loop;

    @AfterEach
    void everyPageIsBack() {
        Map<String, Long> counters = loop.counters();
        loop.close();
        pool.close();
        backend.close();
        assertThat(counters).containsEntry("sequences", 0L);
        assertThat(counters.get("kv_pages_free") + counters.get("kv_pages_cached"))
                .isEqualTo(capacity.pages());
    }

    /** Three pages hold one question at a time, so each pushes out the last one's. */
    @ParameterizedTest
    @ValueSource(ints = {3, 40})
    void theLogprobsAreThoseOfAWholeForwardPassOfEachQuestionAlone(int pages) throws InterruptedException {
        start(pages);
        List<Probe> questions = questions(7);
        List<List<Double>> answers = answers(new Decision(SHARED, questions, loop, capacity));

        assertThat(answers).hasSameSizeAs(questions).doesNotHaveDuplicates();
        var plain = new OneSequence(backend, References.tiny(), Precision.FLOAT, 128);
        for (Probe question : questions) {
            int[] prompt = join(SHARED, question.suffix());
            double[] first = nextProbabilities(plain, prompt);
            double[] second = nextProbabilities(plain, join(prompt, 5));
            double[] third = nextProbabilities(plain, join(prompt, 5, 6));
            double one = first[5] * second[6] * third[7] * nextProbabilities(plain, join(prompt, 5, 6, 7))[9];
            double two = first[5] * second[6] * third[8];
            double[] expected = {
                first[3] + first[4] * nextProbabilities(plain, join(prompt, 4))[9], one, two, first[5] - one - two
            };
            assertThat(answers.get(question.question()).stream()
                            .mapToDouble(Double::doubleValue)
                            .toArray())
                    .containsExactly(Arrays.stream(expected).map(Math::log).toArray(), within(1e-4));
        }
    }

    @Test
    void everyTokenOfTheVocabularyCanBeAnOptionAndTogetherTheyHoldAllTheProbability() throws InterruptedException {
        start(4);
        List<Spelling> all = IntStream.range(0, VOCABULARY)
                .mapToObj(token -> new Spelling(token, new int[] {token}))
                .toList();
        List<Double> answer = answers(new Decision(SHARED, List.of(new Probe(0, new int[] {1}, all)), loop, capacity))
                .getFirst();

        assertThat(answer).hasSize(VOCABULARY).allMatch(Double::isFinite);
        assertThat(answer.stream().mapToDouble(Math::exp).sum()).isCloseTo(1, within(1e-9));
    }

    @Test
    void theMessagesAreComputedOnceAndTheQuestionsInBatches() throws InterruptedException {
        start(40);
        var decision = new Decision(SHARED, questions(7), loop, capacity);
        answers(decision);

        int tokens = SHARED.length + 7 * (12 + 4);
        assertThat(computedTokens()).isEqualTo(tokens);
        assertThat(decision.summary()).isEqualTo(new Generation.Summary(false, tokens, 0, 0, 0));
        assertThat(steps.stream().mapToInt(List::size).max()).hasValue(capacity.sequences() / 2);

        steps.clear();
        var again = new Decision(SHARED, questions(7), loop, capacity);
        answers(again);
        assertThat(computedTokens())
                .as("the last of each prompt, for its logits")
                .isEqualTo(1 + 7 * 5);
        assertThat(again.summary()).isEqualTo(new Generation.Summary(false, tokens, tokens - computedTokens(), 0, 0));
    }

    @Test
    void aReplyThatArrivesMeanwhileStartsWithinTwoStepsAndIsInEveryStepAfter() throws InterruptedException {
        start(40);
        var reply = new Sequence(new int[] {1, 2}, new Sequence.Settings(0, 1, 0, 5, true));
        beforeStep = step -> {
            if (step == 2) {
                loop.add(reply);
            }
        };
        answers(new Decision(SHARED, questions(40), loop, capacity));

        int[] withReply = IntStream.range(0, steps.size())
                .filter(i -> steps.get(i).stream().anyMatch(p -> p.sequence().equals(reply)))
                .toArray();
        assertThat(withReply[0]).isLessThanOrEqualTo(4);
        assertThat(withReply)
                .containsExactly(IntStream.range(withReply[0], withReply[0] + 5).toArray());
        assertThat(steps).hasSizeGreaterThan(20);
    }

    @Test
    void closingEndsTheWorkAndAFullThinkerRefusesAtTheStart() throws InterruptedException {
        start(40);
        var gate = new Semaphore(0);
        Thread reader = Thread.currentThread();
        beforeStep = _ -> {
            beforeStep = _ -> {};
            reader.interrupt();
            gate.acquireUninterruptibly();
        };
        try (var decision = new Decision(SHARED, questions(7), loop, capacity)) {
            assertThatThrownBy(decision::next).isInstanceOf(InterruptedException.class);
        }
        Sequence last = null;
        for (int i = 1; i < MOST_SEQUENCES; i++) {
            last = Sequence.asking(new int[] {i});
            loop.add(last);
        }
        assertThatThrownBy(new Decision(SHARED, questions(2), loop, capacity)::next)
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("at capacity");
        gate.release();
        last.awaitEvent();

        assertThat(computedTokens()).isLessThan(SHARED.length);
    }

    @Test
    void theSequencesOfOneRequestTakeOnePlaceInTheQueue() throws InterruptedException {
        start(40);
        var gate = new Semaphore(0);
        beforeStep = _ -> {
            beforeStep = _ -> {};
            gate.acquireUninterruptibly();
        };
        for (int i = 0; i < MOST_SEQUENCES; i++) {
            Sequence probe = Sequence.asking(new int[] {i});
            probe.request = gate;
            loop.add(probe);
        }
        Sequence other = Sequence.asking(new int[] {1});

        boolean taken = loop.offer(other);
        gate.release();

        assertThat(taken).isTrue();
        other.awaitEvent();
    }

    @Test
    void optionsWithTheSameTokensAreRefused() {
        start(4);
        List<Spelling> same = List.of(new Spelling(0, new int[] {3}), new Spelling(1, new int[] {3}));
        assertThatThrownBy(new Decision(SHARED, List.of(new Probe(0, new int[] {1}, same)), loop, capacity)::next)
                .hasMessageStartingWith("questions[0] has options that");
    }

    private void start(int pages) {
        capacity = new Capacity(6, 48, pages, 96);
        var runner = new ModelRunner(backend, load(), capacity, false);
        loop = new StepLoop<>(
                "steps",
                new TokenScheduler(capacity, Set.of()),
                step -> {
                    beforeStep.accept(steps.size());
                    steps.add(step);
                    return runner.run(step);
                },
                pool,
                MOST_SEQUENCES);
    }

    private Llama load() {
        LlamaConfig config = LlamaConfig.read(References.tiny());
        try (Checkpoint checkpoint = Checkpoint.open(References.tiny())) {
            return new Llama(
                    backend, config, LlamaWeights.load(checkpoint, config, backend, Precision.FLOAT), capacity);
        }
    }

    /** Without the scheduler, the prefix cache or the runner. */
    private static double[] nextProbabilities(OneSequence model, int[] tokens) {
        float[] logits = model.feed(tokens, 0, tokens.length, 1)[0];
        double total = IntStream.range(0, VOCABULARY)
                .mapToDouble(token -> Math.exp(logits[token]))
                .sum();
        return IntStream.range(0, VOCABULARY)
                .mapToDouble(token -> Math.exp(logits[token]) / total)
                .toArray();
    }

    private int computedTokens() {
        return steps.stream().flatMap(List::stream).mapToInt(Piece::count).sum();
    }

    /** Each has twelve tokens, and its own first one. */
    private static List<Probe> questions(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> new Probe(
                        i,
                        join(
                                new int[] {i},
                                new Random(i).ints(11, 0, VOCABULARY).toArray()),
                        SPELLINGS))
                .toList();
    }

    private static List<List<Double>> answers(Decision decision) throws InterruptedException {
        try (decision) {
            List<List<Double>> answers = new ArrayList<>();
            for (List<Double> answer = decision.next(); answer != null; answer = decision.next()) {
                answers.add(answer);
            }
            return answers;
        }
    }

    private static int[] join(int[] start, int... rest) {
        return IntStream.concat(IntStream.of(start), IntStream.of(rest)).toArray();
    }
}
