package dev.antiphon.talker.qwen;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.engine.cpu.CpuDevice;
import dev.antiphon.engine.serving.Piece;
import dev.antiphon.talker.drain.SilenceTable;
import dev.antiphon.testing.Fixtures;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A turn's codes, and where it stops, depend on its text, its voice and its seed, and on nothing else. */
class BatchingTest {
    static final String TEXT = "Hello there, 世界。It's fine...\nThank you.";

    /** So many that the stop rule's counts come into play. */
    static final SilenceTable SILENCE = new SilenceTable("tiny", ids(0, 20), ids(20, 50));

    private static final long SEED = 5;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void lateTextMakesTheTalkerWaitAndChangesNothing(boolean greedy) {
        try (Rig rig = rig(greedy, 1, 8, 1024)) {
            Rig.Turn turn = rig.turn(SEED);
            TEXT.codePoints().forEach(c -> {
                turn.text.append(Character.toString(c));
                rig.run();
                assertThat(turn.frames).hasSize(turn.script == null ? 0 : turn.script.size());
            });
            assertThat(turn.frames).hasSizeGreaterThan(10);
            turn.text.end(true);
            rig.run();

            assertThat(turn.frames).isEqualTo(alone(greedy, SEED));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theFramesForOneReadChangeNothing(boolean greedy) {
        List<List<Integer>> expected = alone(greedy, SEED);
        for (int frames = 2; frames <= 8; frames++) {
            try (Rig rig = rig(greedy, 1, frames, 1024)) {
                Rig.Turn turn = rig.turn(SEED).saying(TEXT);
                rig.run();

                assertThat(turn.chunks).contains(frames);
                assertThat(turn.frames).isEqualTo(expected);
            }
        }
    }

    /** The batch is padded, as on a GPU. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void neighboursThatComeAndGoChangeNothing(boolean greedy) {
        try (Rig rig = new Rig(
                new CpuDevice(),
                Fixtures.tinyQwenTts(),
                new Rig.Setup(greedy, 8, 8, 2048, SILENCE),
                c -> new Capacity(c.rows(), c.frames(), 16, c.pages(), c.positions(), c.kvType(), true))) {
            List<Rig.Turn> others = crowd(rig, 3);
            rig.step();
            Rig.Turn turn = rig.turn(SEED).saying(TEXT);
            Rig.Turn starved = rig.turn(9);
            starved.text.append("The weather in the north is");
            IntStream.range(0, 4).forEach(_ -> rig.step());
            others.getFirst().utterance.cancel();
            crowd(rig, 2);
            rig.run();

            assertThat(turn.frames).isEqualTo(alone(greedy, SEED));
            assertThat(starved.frames).hasSize(starved.script.size());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void preemptionIntoOtherPagesChangesNothing(boolean greedy) {
        try (Rig rig = rig(greedy, 8, 8, 256)) {
            Rig.Turn turn = rig.turn(SEED).saying(TEXT);
            Set<List<Integer>> places = new HashSet<>();
            for (int round = 0; !turn.stopped; round++) {
                // Listeners with nothing in hand take every page. Some then stay, without credit, on the lowest.
                List<Rig.Turn> urgent = crowd(rig, 8);
                urgent.forEach(other -> other.pacing.update(OptionalLong.of(0), OptionalLong.of(1)));
                rig.step();
                rig.step();
                urgent.stream().skip(round % 3).forEach(other -> other.utterance.cancel());
                for (int before = turn.frames.size(); turn.frames.size() == before && !turn.stopped; ) {
                    assertThat(rig.step()).isTrue();
                }
                places.add(turn.utterance.pages.stream().limit(1).toList());
                urgent.forEach(other -> other.utterance.cancel());
            }
            rig.run();

            assertThat(turn.utterance.preemptions()).isGreaterThan(2);
            assertThat(places.stream().filter(first -> !first.isEmpty())).hasSizeGreaterThan(1);
            assertThat(turn.frames).isEqualTo(alone(greedy, SEED));
            assertThat(rig.scheduler.counters()).containsEntry("kv_pages_free", 8L);
        }
    }

    @Test
    void anotherSeedGivesOtherSpeechUnlessGreedy() {
        assertThat(alone(false, 1).getFirst()).isNotEqualTo(alone(false, 2).getFirst());
        assertThat(alone(true, 1)).isEqualTo(alone(true, 2));
    }

    @Test
    void chunksGrowAndANewcomersFirstFrameLeavesAlone() {
        try (Rig rig = rig(true, 2, 8, 1024)) {
            Rig.Turn turn = rig.turn(SEED).saying(TEXT + TEXT);
            IntStream.range(0, 4).forEach(_ -> rig.step());
            Rig.Turn newcomer = rig.turn(SEED).saying(TEXT);
            rig.step();

            assertThat(turn.chunks).containsExactly(1, 2, 4, 8, 1);
            assertThat(newcomer.chunks).containsExactly(1);
        }
    }

    @Test
    void theListenerWithLeastInHandGoesFirstAndAFileLast() {
        try (Rig rig = rig(true, 3, 8, 1024)) {
            List<Rig.Turn> turns = crowd(rig, 3);
            rig.step();
            turns.get(1).pacing.update(OptionalLong.of(900), OptionalLong.empty());
            turns.get(2).pacing.update(OptionalLong.of(100), OptionalLong.empty());
            Rig.Turn newcomer = rig.turn(SEED).saying(TEXT);

            assertThat(rig.scheduler.schedule())
                    .map(Piece::sequence)
                    .containsExactly(turns.get(2).utterance, newcomer.utterance, turns.get(1).utterance);
        }
    }

    @Test
    void aTurnWithoutCreditOrWithoutAReaderHoldsUpOnlyItself() {
        try (Rig rig = rig(true, 3, 8, 1024)) {
            Rig.Turn paced = rig.turn(SEED).saying(TEXT);
            paced.pacing.update(OptionalLong.empty(), OptionalLong.of(200));
            Rig.Turn unread = rig.turn(SEED).saying(TEXT + TEXT);
            unread.reading = false;
            Rig.Turn other = rig.turn(SEED).saying(TEXT);
            rig.run();

            assertThat(paced.frames).hasSize(3);
            assertThat(unread.frames).hasSizeLessThan(32);
            assertThat(other.stopped).isTrue();

            paced.pacing.liftLimit();
            rig.run();
            assertThat(paced.frames).isEqualTo(other.frames);
        }
    }

    @Test
    void anUtteranceThatFillsTheContextFailsAndFreesItsPages() {
        try (Rig rig = rig(false, 1, 8, 32)) {
            Rig.Turn turn = rig.turn(SEED).saying(TEXT + TEXT);
            rig.run();

            assertThat(turn.frames).hasSize(24);
            assertThat(turn.failure).isInstanceOf(TooLongException.class).hasMessageContaining("kv-tokens");
            assertThat(rig.scheduler.counters()).containsEntry("kv_pages_free", 1L);
        }
    }

    static List<Rig.Turn> crowd(Rig rig, int count) {
        List<Rig.Turn> turns = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            String text = "The quick brown fox jumps over 你好. ".repeat(1 + i % 2);
            turns.add(rig.turn(i % 2 == 0 ? "birch" : "cedar", i % 3 == 0 ? "de" : "", i)
                    .saying(text));
        }
        return turns;
    }

    private static List<List<Integer>> alone(boolean greedy, long seed) {
        try (Rig rig = rig(greedy, 1, 1, 1024)) {
            Rig.Turn turn = rig.turn(seed).saying(TEXT);
            rig.run();
            assertThat(turn.stopped).isTrue();
            return turn.frames;
        }
    }

    private static Rig rig(boolean greedy, int rows, int frames, int kvTokens) {
        return new Rig(new CpuDevice(), Fixtures.tinyQwenTts(), new Rig.Setup(greedy, rows, frames, kvTokens, SILENCE));
    }

    private static Set<Integer> ids(int first, int end) {
        return IntStream.range(first, end).boxed().collect(Collectors.toSet());
    }
}
