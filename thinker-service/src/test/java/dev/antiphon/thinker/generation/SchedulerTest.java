package dev.antiphon.thinker.generation;

import static dev.antiphon.engine.KvCache.PAGE_TOKENS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.engine.serving.Pages.PartPage;
import dev.antiphon.engine.serving.Piece;
import dev.antiphon.thinker.generation.Sequence.Ended;
import dev.antiphon.thinker.generation.Sequence.Token;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchedulerTest {
    private static final int STOP = 0;
    private static final Capacity TIGHT = new Capacity(4, 48, 7, 7 * PAGE_TOKENS);

    /** A model whose next token is a hash of what the sequence's pages hold, so any slip in paging changes it. */
    private final int[] cache = new int[TIGHT.pages() * PAGE_TOKENS];

    /** Right three times in four. */
    private final Drafter drafter = new ScriptedDrafter(tokens -> hash(IntStream.of(tokens)), 0.25);

    private TokenScheduler scheduler = new TokenScheduler(TIGHT, Set.of(STOP));

    @ParameterizedTest
    @CsvSource({"1, 0", "2, 0", "3, 0", "4, 0", "5, 0", "6, 1", "7, 3", "8, 3", "9, 7", "10, 7"})
    void underArrivalsCancellationsAndFewPagesEveryRequestEndsOnceWithItsOwnTokens(int seed, int window) {
        scheduler = new TokenScheduler(TIGHT, Set.of(STOP), new Speculation(drafter, window, 8));
        Random random = new Random(seed);
        List<Sequence> all = new ArrayList<>();
        Set<Sequence> preempted = new HashSet<>();
        while (all.size() < 100 || scheduler.sequences() > 0) {
            if (all.size() < 100 && random.nextInt(10) == 0) {
                all.add(add(prompt(random, all), random.nextInt(0, 120), random.nextInt(3) == 0));
            }
            if (!all.isEmpty() && random.nextInt(80) == 0) {
                all.get(Math.max(0, all.size() - 1 - random.nextInt(8))).cancel();
            }
            List<Piece<Sequence>> step = step();
            all.stream().filter(s -> s.pages.isEmpty() && isUnderWay(s)).forEach(preempted::add);
            assertThat(step)
                    .hasSizeLessThanOrEqualTo(TIGHT.sequences())
                    .noneMatch(p -> p.sequence().isCancelled());
            assertThat(step.stream().mapToInt(Piece::count).sum()).isLessThanOrEqualTo(TIGHT.stepTokens());
        }

        assertThat(scheduler.counters().get("kv_pages_free")
                        + scheduler.counters().get("kv_pages_cached"))
                .isEqualTo(TIGHT.pages());
        assertThat(all).anyMatch(sequence -> sequence.reused > PAGE_TOKENS && sequence.reused % PAGE_TOKENS > 0);
        assertThat(preempted).isNotEmpty();
        long accepted = scheduler.counters().get("draft_tokens_accepted");
        assertThat(accepted > 0 && accepted < scheduler.counters().get("draft_tokens"))
                .isEqualTo(window > 0);
        for (Sequence sequence : all) {
            List<Sequence.Event> events = new ArrayList<>(sequence.events);
            Sequence.Event ending = events.removeLast();
            List<Token> alone = IntStream.range(sequence.promptLength, sequence.length())
                    .mapToObj(length -> new Token(following(sequence, length), List.of()))
                    .toList();
            assertThat(events).isEqualTo(alone);
            if (ending == Ended.CANCELLED) {
                assertThat(sequence.isCancelled()).isTrue();
            } else if (!sequence.isFull()) {
                assertThat(ending).isEqualTo(Ended.STOP);
                assertThat(following(sequence, sequence.length())).isEqualTo(STOP);
            } else {
                assertThat(ending).isEqualTo(Ended.LENGTH);
            }
        }
    }

    @Test
    void aReplyUnderWayGetsATokenInEveryStepOfAnothersLongPrompt() {
        Sequence first = add(new int[] {5, 6}, 20);
        step();
        Sequence second = add(IntStream.range(1, 101).toArray(), 20);
        assertThat(step()).containsExactly(piece(first, 2, 1), piece(second, 0, 12));
        assertThat(step()).containsExactly(piece(first, 3, 1), piece(second, 12, 12));
        assertThat(second.events).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void speechOvertakesALongPromptWhichThenAddsLittleToItsSteps(boolean bothSpoken) {
        Sequence lengthy = add(IntStream.range(1, 151).toArray(), 1, bothSpoken);
        assertThat(step()).containsExactly(piece(lengthy, 0, 48));
        Sequence speech = add(IntStream.range(50, 70).toArray(), 3, true);
        assertThat(step()).containsExactly(piece(speech, 0, 20));
        assertThat(step()).containsExactly(piece(speech, 20, 1), piece(lengthy, 48, 3));
        assertThat(step()).containsExactly(piece(speech, 21, 1), piece(lengthy, 51, 3));
        assertThat(step()).containsExactly(piece(lengthy, 54, 48));
    }

    @Test
    void speechTakesThePagesOfAPromptThatFillsTheCacheWhichLosesNoWork() {
        Sequence lengthy = add(IntStream.range(1, 221).toArray(), 1);
        step();
        Sequence speech = add(IntStream.range(50, 70).toArray(), 1, true);
        assertThat(step()).containsExactly(piece(speech, 0, 20));
        assertThat(lengthy.preemptions()).isOne();
        assertThat(step().getFirst().first()).isEqualTo(48);
    }

    @Test
    void speechTakesAPlaceInAFullBatch() {
        IntStream.rangeClosed(1, TIGHT.sequences()).forEach(token -> add(new int[] {token}, 20));
        assertThat(step()).hasSize(TIGHT.sequences());
        Sequence speech = add(IntStream.range(50, 70).toArray(), 3, true);
        assertThat(step()).hasSize(TIGHT.sequences()).contains(piece(speech, 0, 20));
    }

    @Test
    void shortPromptsWithoutEndDoNotStarveALongOne() {
        Sequence lengthy = add(IntStream.range(1, 151).toArray(), 0);
        for (int i = 0; i < 8; i++) {
            add(new Random(i).ints(48, 1, 90).toArray(), 0);
            step();
        }
        assertThat(lengthy.events).containsExactly(Ended.LENGTH);
    }

    @Test
    void longRepliesThatFillThePlacesDoNotStarveALongPrompt() {
        scheduler = new TokenScheduler(TIGHT, Set.of());
        Sequence lengthy = add(IntStream.range(1, 97).toArray(), 0);
        int rivals = 0;
        while (lengthy.events.isEmpty()) {
            while (scheduler.sequences() < TIGHT.sequences() + 2) {
                add(new int[] {99}, 24);
                rivals++;
            }
            step();
        }
        assertThat(rivals).isLessThanOrEqualTo(4 * TIGHT.sequences());
    }

    @Test
    void aReplyIsNotPreemptedForPagesThatItSharesWithOneThatStays() {
        scheduler = new TokenScheduler(TIGHT, Set.of());
        int[] prompt = IntStream.range(1, 101).toArray();
        computedFor(prompt);
        Sequence stays = add(prompt, 20, true);
        Sequence sharing = add(prompt, 20);
        assertThat(step()).extracting(Piece::sequence).containsExactly(stays, sharing);
        add(IntStream.range(2, 102).toArray(), 1, true);
        assertThat(step()).extracting(Piece::sequence).containsExactly(stays, sharing);
        assertThat(sharing.preemptions()).isZero();
    }

    @Test
    void aPromptSharesTheWholePagesOfOneThatIsStillUnderWay() {
        Sequence first = add(IntStream.range(1, 41).toArray(), 20);
        step();
        Sequence second = add(IntStream.range(1, 43).toArray(), 20);
        assertThat(step()).contains(piece(second, PAGE_TOKENS, 10));
        assertThat(second.pages.getFirst()).isEqualTo(first.pages.getFirst());
    }

    @Test
    void whatWasComputedIsNeverComputedAgainAndABranchLeavesItWhole() {
        int[] history = IntStream.range(1, 51).toArray();
        assertThat(computedFor(history)).isEqualTo(50);
        int[] branch = history.clone();
        branch[40] = 99;
        assertThat(computedFor(branch)).isEqualTo(10);
        assertThat(computedFor(IntStream.range(1, 71).toArray())).isEqualTo(20);
        assertThat(computedFor(history)).as("the last token, for its logits").isEqualTo(1);
    }

    private static Piece<Sequence> piece(Sequence sequence, int first, int count) {
        return new Piece<>(sequence, first, count, 0, PartPage.NONE);
    }

    private int computedFor(int[] prompt) {
        add(prompt, 0);
        int computed = 0;
        while (scheduler.sequences() > 0) {
            computed += step().getFirst().count();
        }
        return computed;
    }

    /** Most begin as a recent one did. */
    private static int[] prompt(Random random, List<Sequence> all) {
        int[] prompt = random.ints(random.nextInt(1, 100), 1, 90).toArray();
        if (!all.isEmpty() && random.nextInt(4) > 0) {
            Sequence earlier = all.get(Math.max(0, all.size() - 1 - random.nextInt(3)));
            int shared = Math.min(earlier.length(), Math.max(0, prompt.length - random.nextInt(10)));
            System.arraycopy(earlier.tokens(0, shared), 0, prompt, 0, shared);
        }
        return prompt;
    }

    private static boolean isUnderWay(Sequence sequence) {
        return !sequence.events.isEmpty() && sequence.events.stream().allMatch(Token.class::isInstance);
    }

    private Sequence add(int[] prompt, int maxTokens) {
        return add(prompt, maxTokens, false);
    }

    private Sequence add(int[] prompt, int maxTokens, boolean spoken) {
        var sequence = new Sequence(prompt, new Sequence.Settings(0, 1, 0, maxTokens, spoken));
        scheduler.add(sequence);
        return sequence;
    }

    private List<Piece<Sequence>> step() {
        List<Piece<Sequence>> step = scheduler.schedule();
        for (Piece<Sequence> piece : step) {
            if (piece.copied().tokens() > 0) {
                System.arraycopy(
                        cache,
                        piece.copied().page() * PAGE_TOKENS,
                        cache,
                        piece.firstPage() * PAGE_TOKENS,
                        PAGE_TOKENS);
            }
        }
        List<int[]> drafts = drafter.guess(step);
        for (int i = 0; i < step.size(); i++) {
            Piece<Sequence> piece = step.get(i);
            for (int p = piece.first(); p < piece.end() + drafts.get(i).length; p++) {
                cache[slot(piece, p)] = p < piece.end() ? piece.sequence().token(p) : drafts.get(i)[p - piece.end()];
            }
        }
        scheduler.complete(
                step,
                IntStream.range(0, step.size())
                        .mapToObj(i -> drawn(step.get(i), drafts.get(i)))
                        .toList());
        return step;
    }

    private Drawn drawn(Piece<Sequence> piece, int[] draft) {
        List<Token> tokens = new ArrayList<>();
        for (int k = 0; k == 0 || (k <= draft.length && tokens.getLast().id() == draft[k - 1]); k++) {
            tokens.add(new Token(hash(IntStream.range(0, piece.end() + k).map(p -> cache[slot(piece, p)])), List.of()));
        }
        return new Drawn(tokens, draft.length);
    }

    private static int slot(Piece<Sequence> piece, int position) {
        return piece.sequence().pages.get(position / PAGE_TOKENS) * PAGE_TOKENS + position % PAGE_TOKENS;
    }

    private static int following(Sequence sequence, int length) {
        return hash(IntStream.range(0, length).map(sequence::token));
    }

    private static int hash(IntStream tokens) {
        return new Random(Arrays.hashCode(tokens.toArray())).nextInt(97);
    }
}
