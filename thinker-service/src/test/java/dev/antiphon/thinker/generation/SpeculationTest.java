package dev.antiphon.thinker.generation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.cpu.CpuDevice;
import dev.antiphon.engine.serving.Piece;
import dev.antiphon.models.Checkpoint;
import dev.antiphon.thinker.generation.Sequence.Event;
import dev.antiphon.thinker.generation.Sequence.Settings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whatever the drafter and the company, a reply is the same. On the small random checkpoints, in float. */
class SpeculationTest {
    private static final int WINDOW = 3;
    private static final int STOP = 13;
    private static final int[] PROMPT = new Random(1).ints(40, 0, 50).toArray();
    private static final Penalties PENALTIES = new Penalties(0.3f, 0.6f, Map.of(7, 2.5f, STOP, -100f));

    /** Greedy and seeded, with and without penalties and logprobs. Together they do not fit in the cache. */
    private static final List<Settings> SETTINGS = List.of(
            new Settings(0, 1, 0, 50, false),
            new Settings(0, 1, 0, 41, false, PENALTIES, 3),
            new Settings(0.9f, 0.9f, 1, 42, true, new Penalties(0.2f, 0, Map.of()), 0),
            new Settings(0.5f, 1, 2, 43, false, new Penalties(0, 0, Map.of(STOP, -100f)), 1),
            new Settings(1.2f, 1, 3, 50, false, new Penalties(0, 0, Map.of(STOP, 2f)), 0));

    private static final Capacity CAPACITY = new Capacity(16, 48, 6, 96);

    enum Kind {
        NONE,
        NGRAM,
        SAME_MODEL,
        OTHER_MODEL,
        MOSTLY_RIGHT
    }

    private final Backend backend = new CpuDevice().open();
    private final ModelRunner runner = new ModelRunner(backend, load(backend, "llama"), CAPACITY, true);
    private TokenScheduler scheduler = new TokenScheduler(CAPACITY, Set.of(STOP));
    private @Nullable Drafter drafter;

    @AfterEach
    void close() {
        backend.close();
    }

    @ParameterizedTest
    @EnumSource
    void repliesAreTheSameAloneFromTheCacheAndPreemptedInABatch(Kind kind) {
        List<Sequence> plain = new ArrayList<>();
        for (Settings settings : SETTINGS) {
            restart(null);
            plain.add(run(settings).getFirst());
        }
        assertThat(plain).anyMatch(Sequence::isFull).anyMatch(sequence -> !sequence.isFull());

        restart(kind == Kind.NONE ? null : drafter(kind, plain));
        List<Sequence> alone =
                SETTINGS.stream().map(settings -> run(settings).getFirst()).toList();
        assertThat(alone.getLast().reused).isEqualTo(PROMPT.length - 1);
        List<Sequence> together = run(SETTINGS.toArray(Settings[]::new));
        assertThat(together).anyMatch(sequence -> sequence.preemptions() > 0);

        assertThat(List.of(events(alone), events(together)))
                .usingRecursiveComparison()
                .withEqualsForType((a, b) -> Math.abs(a - b) < 1e-4, Float.class)
                .isEqualTo(List.of(events(plain), events(plain)));
        assertThat(counter("kv_pages_free") + counter("kv_pages_cached")).isEqualTo(CAPACITY.pages());
        if (kind != Kind.NONE) {
            assertThat(counter("draft_tokens")).isGreaterThan(counter("draft_tokens_accepted"));
            assertThat(counter("draft_tokens_accepted")).isPositive();
        }
    }

    /** So its own cache is right after sharing and preemption, and it draws with the same noise. */
    @Test
    void aDraftModelThatIsTheModelItselfIsNeverWrong() {
        scheduler = new TokenScheduler(CAPACITY, Set.of(), speculation(drafter(Kind.SAME_MODEL, List.of())));
        List<Sequence> replies = run(IntStream.range(0, 4)
                .mapToObj(seed -> new Settings(seed * 0.4f, 0.9f, seed, 50, false))
                .toArray(Settings[]::new));

        assertThat(replies).anyMatch(sequence -> sequence.preemptions() > 0);
        assertThat(counter("draft_tokens_accepted"))
                .isEqualTo(counter("draft_tokens"))
                .isGreaterThan(100);
        assertThat(replies.getFirst().progress.report().accepted()).hasSize(WINDOW);
    }

    @Test
    void aDrafterThatIsWrongIsOnlyTriedNowAndThenUntilItIsRightAgain() {
        var backoff = new Backoff();
        List<Integer> windows = new ArrayList<>();
        for (int written = 1; written < 400; written++) {
            int window = backoff.window(WINDOW, 0.5, written);
            int accepted = written < 300 ? 0 : window;
            windows.add(window);
            if (window > 0) {
                written += accepted;
                backoff.record(window, accepted, written + 1);
            }
        }
        assertThat(windows.subList(10, 290).stream().filter(window -> window > 0))
                .containsOnly(1)
                .hasSizeBetween(280 / Backoff.PROBE_TOKENS - 1, 280 / Backoff.PROBE_TOKENS + 1);
        assertThat(windows.getLast()).isEqualTo(WINDOW);
    }

    @Test
    void aLargeBatchAndAStepWithAPromptHaveNoDrafts() {
        scheduler =
                new TokenScheduler(new Capacity(16, 48, 20, 96), Set.of(), new Speculation(new NgramDrafter(), 3, 8));
        List<Integer> ahead = new ArrayList<>();
        for (int replies = 1; replies <= 5; replies++) {
            scheduler.add(new Sequence(new int[] {replies, 1}, new Settings(0, 1, 0, 50, false)));
            for (int i = 0; i < 2; i++) {
                List<Piece<Sequence>> step = scheduler.schedule();
                ahead.add(step.getFirst().ahead());
                scheduler.complete(step, runner.run(step));
            }
        }
        assertThat(ahead).containsExactly(0, 3, 0, 3, 0, 1, 0, 1, 0, 0);
    }

    @Test
    void lookupFollowsTheLongestMatchAndStopsAtAPicture() {
        assertThat(lookUp(1, 2, 3, 4, 5, 6, 9, 2, 3, 7, 1, 2, 3)).containsExactly(4, 5, 6);
        assertThat(lookUp(2, 3, 4, 9, 2, 3, 5, 8, 2, 3)).as("the latest").containsExactly(5, 8, 2);
        assertThat(lookUp(7, 1, 2, 1, 2)).as("a loop").containsExactly(1, 2, 1);
        assertThat(lookUp(1, 2, 3, -9, -9, 1, 2)).containsExactly(3);
        assertThat(lookUp(1, 2, 3, 2)).isEmpty();
    }

    @Test
    void aDraftModelReadsPastPicturesAndGuessesOnlyTheThinkersTokens() {
        Drafter other = drafter(Kind.OTHER_MODEL, List.of());
        List<Integer> guessed = new ArrayList<>();
        for (int seed = 0; seed < 20; seed++) {
            var sequence =
                    new Sequence(new int[] {1, Integer.MIN_VALUE + 1, 500, 2}, new Settings(5, 1, seed, 9, false));
            sequence.pages.add(0);
            var piece = new Piece<>(sequence, 3, 1, WINDOW, PrefixCache.PartPage.NONE);
            Arrays.stream(other.guess(List.of(piece)).getFirst()).forEach(guessed::add);
        }
        assertThat(guessed).hasSizeBetween(1, 20 * WINDOW - 1).allMatch(token -> token >= 0 && token < 50);
    }

    @Test
    void theWidestDraftsChangeNothing() {
        assertThat(repliesUnchangedByOwnDrafts(backend)).isEqualTo(4);
    }

    /** Of four replies of 30 tokens, with windows of 1, 3, 7 and 15. Most of the drafts must be accepted. */
    static int repliesUnchangedByOwnDrafts(Backend backend) {
        var runner = new ModelRunner(backend, load(backend, "qwen3"), CAPACITY, true);
        var itself = new ModelDrafter(
                new ModelDrafter.Traits("itself", 0, 104), backend, load(backend, "qwen3"), CAPACITY, true);
        int unchanged = 0;
        for (int widest = 1; widest < CAPACITY.sequences(); widest = 2 * widest + 1) {
            List<int[]> replies = new ArrayList<>();
            for (int window : new int[] {0, widest}) {
                var scheduler = new TokenScheduler(CAPACITY, Set.of(), new Speculation(itself, window, 16));
                var sequence = new Sequence(Arrays.copyOf(PROMPT, 9), new Settings(1, 0.9f, widest, 30, false));
                scheduler.add(sequence);
                for (var step = scheduler.schedule(); !step.isEmpty(); step = scheduler.schedule()) {
                    scheduler.complete(step, runner.run(step, itself.guess(step)));
                }
                assertThat(scheduler.counters().get("draft_tokens_accepted") > 10)
                        .isEqualTo(window > 0);
                replies.add(sequence.tokens(0, sequence.length()));
            }
            unchanged += Arrays.equals(replies.getFirst(), replies.getLast()) ? 1 : 0;
        }
        return unchanged;
    }

    private static int[] lookUp(int... tokens) {
        return NgramDrafter.guess(Sequence.asking(tokens), WINDOW);
    }

    private Drafter drafter(Kind kind, List<Sequence> known) {
        if (kind == Kind.NGRAM) {
            return new NgramDrafter();
        }
        if (kind == Kind.MOSTLY_RIGHT) {
            return new ScriptedDrafter(tokens -> following(tokens, known), 0.2);
        }
        Llama model = load(backend, kind == Kind.SAME_MODEL ? "llama" : "qwen3");
        return new ModelDrafter(new ModelDrafter.Traits(kind.name(), 0, 50), backend, model, CAPACITY, true);
    }

    private static int following(int[] tokens, List<Sequence> known) {
        return known.stream()
                .filter(one -> one.length() > tokens.length && Arrays.equals(one.tokens(0, tokens.length), tokens))
                .map(one -> one.token(tokens.length))
                .findFirst()
                .orElse(STOP);
    }

    private void restart(@Nullable Drafter chosen) {
        scheduler = new TokenScheduler(CAPACITY, Set.of(STOP), chosen == null ? null : speculation(chosen));
    }

    private Speculation speculation(Drafter chosen) {
        drafter = chosen;
        return new Speculation(chosen, WINDOW, CAPACITY.sequences());
    }

    private List<Sequence> run(Settings... settings) {
        List<Sequence> sequences =
                Arrays.stream(settings).map(each -> new Sequence(PROMPT, each)).toList();
        sequences.forEach(scheduler::add);
        for (List<Piece<Sequence>> step = scheduler.schedule(); !step.isEmpty(); step = scheduler.schedule()) {
            scheduler.complete(step, drafter == null ? runner.run(step) : runner.run(step, drafter.guess(step)));
        }
        return sequences;
    }

    private long counter(String name) {
        return scheduler.counters().get(name);
    }

    private static List<List<Event>> events(List<Sequence> sequences) {
        return sequences.stream().map(sequence -> List.copyOf(sequence.events)).toList();
    }

    private static Llama load(Backend backend, String type) {
        LlamaConfig config = LlamaConfig.read(References.tiny(type));
        try (Checkpoint checkpoint = Checkpoint.open(References.tiny(type))) {
            return new Llama(
                    backend, config, LlamaWeights.load(checkpoint, config, backend, Precision.FLOAT), CAPACITY);
        }
    }
}
