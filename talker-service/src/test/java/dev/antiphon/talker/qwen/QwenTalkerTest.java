package dev.antiphon.talker.qwen;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.cpu.CpuDevice;
import dev.antiphon.stage.flow.Pacing;
import dev.antiphon.stage.handoff.HandoffException;
import dev.antiphon.stage.handoff.TurnText;
import dev.antiphon.talker.drain.Drain;
import dev.antiphon.talker.drain.DrainPolicy;
import dev.antiphon.talker.qwen.QwenSpeech.Said;
import dev.antiphon.talker.reading.Lexicon;
import dev.antiphon.testing.Fixtures;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Turns on their own threads, with the step thread behind them. */
@Timeout(60)
class QwenTalkerTest {
    private static final ComputePool POOL = new ComputePool(1);
    private static final QwenTalker TALKER = new QwenTalker(
            Rig.files(Fixtures.tinyQwenTts()),
            new QwenTalker.Settings(4, 8, 0, DrainPolicy.OWED_TEXT, ""),
            new CpuDevice(),
            POOL);

    @AfterEach
    void everyPageComesBack() {
        while (TALKER.counters().get("sequences") > 0) {
            LockSupport.parkNanos(1_000_000);
        }
        assertThat(TALKER.counters())
                .containsEntry("kv_pages_free", TALKER.counters().get("kv_pages"));
    }

    @AfterAll
    static void close() {
        TALKER.close();
        POOL.close();
    }

    @Test
    void speechBeginsBeforeTheTextEndsAndIsThatOfTheWholeText() throws Exception {
        Turn late = new Turn().add("Hello there, ").start();
        late.arrived.acquire();
        late.add("and **thank** you. 👍").end().result.get();
        Turn whole = new Turn().add("Hello there, and **thank** you. 👍").end().start();

        assertThat(whole.result.get()).isPresent();
        assertThat(late.frames).containsExactlyElementsOf(whole.frames);
        late.assertSpansCoverTheText();
    }

    @Test
    void aLongTextIsSaidInSeveralUtterances() throws Exception {
        Turn turn = new Turn().add("今天天气很好，我们一起去公园。".repeat(25)).end().start();

        assertThat(turn.result.get()).isPresent();
        turn.assertSpansCoverTheText();
    }

    @Test
    void afterAnyChunkAnotherReplicaDrawsTheSameCodesAndStopsAlike() throws Exception {
        Turn whole = new Turn().add("Hello there, and thank you.").end().start();
        Drain drain = whole.result.get().orElseThrow();
        assertThat(drain.drainedMs()).isPositive();

        for (Said place : whole.places) {
            // The text may reach the new replica later than its frames do.
            Turn rest = new Turn().after(place).add("Hello th").start();
            Drain resumed = rest.add("ere, and thank you.").end().result.get().orElseThrow();

            assertGoesOn(whole, place, rest);
            assertThat(resumed.stop()).isEqualTo(drain.stop());
            assertThat(resumed.drainedMs()).isEqualTo(drain.drainedMs());
        }
    }

    @Test
    void aLongTextGoesOnFromTheEndOfAnUtteranceOrWithinALaterOne() throws Exception {
        String text = "今天天气很好，我们一起去公园。".repeat(25);
        Turn whole = new Turn().add(text).end().start();
        whole.result.get();
        int second = whole.places.stream().map(Said::utterance).toList().indexOf(1);

        for (Said place : whole.places.subList(second - 1, second + 1)) {
            Turn rest = new Turn().after(place).add(text).end().start();
            rest.result.get();
            assertGoesOn(whole, place, rest);
        }
    }

    private static void assertGoesOn(Turn whole, Said place, Turn rest) {
        int taken = place.framesBefore() + place.frames().size();
        assertThat(rest.frames).containsExactlyElementsOf(whole.frames.subList(taken, whole.frames.size()));
        rest.assertSpansCoverTheText();
    }

    @Test
    void textWithNothingToSayHasOnlyItsSpan() throws Exception {
        Turn turn = new Turn().add("… 👍").end().start();

        assertThat(turn.result.get()).isEmpty();
        assertThat(turn.frames).isEmpty();
        turn.assertSpansCoverTheText();
    }

    @Test
    void creditStartsAPacedTurnAgain() throws Exception {
        Turn turn = new Turn().add("Hello there.").end();
        turn.pacing.update(OptionalLong.empty(), OptionalLong.of(1));
        turn.start().arrived.acquire();
        new Turn().add("The weather in the north is fine.").end().start().result.get();
        assertThat(turn.frames).hasSize(1);

        turn.pacing.liftLimit();
        assertThat(turn.result.get()).isPresent();
    }

    @Test
    void lostTextFailsTheTurnAndAnInterruptCancelsIt() throws Exception {
        Turn lost = new Turn().add("Hello there, and").start();
        Turn cancelled = new Turn().add("Hello there, and").start();
        lost.arrived.acquire();
        cancelled.arrived.acquire();

        lost.text.slice(99, "you");
        cancelled.thread.interrupt();

        assertThatThrownBy(lost.result::get).hasCauseInstanceOf(HandoffException.class);
        assertThatThrownBy(cancelled.result::get).hasCauseInstanceOf(InterruptedException.class);
    }

    @Test
    void whatItCannotDoIsRefusedByName() {
        assertThatThrownBy(() -> TALKER.speech(
                        new QwenSpeech.Options("ash", "sw", 1, 0, Lexicon.EMPTY), new Turn().pacing, Said.NOTHING))
                .hasMessage("the voice ash speaks the languages de, en, ja, zh, not sw");
        assertThatThrownBy(() -> new QwenSpeech.Options("ash", "", 0.5f, 0, Lexicon.EMPTY))
                .hasMessageContaining("speed must be from 1 to 4");
        assertThatThrownBy(() -> TALKER.speech(
                        new QwenSpeech.Options("ash", "", 1, 0, Lexicon.EMPTY),
                        new Turn().pacing,
                        new Said(0, 0, 0, List.of(new int[] {1}))))
                .hasMessageStartingWith("the frames to go on from are not those of");
    }

    private static final class Turn {
        final TurnText text = new TurnText();
        final Pacing pacing = new Pacing(System::nanoTime);
        final List<int[]> frames = new CopyOnWriteArrayList<>();
        final List<Integer> spanEnds = new ArrayList<>(List.of(0));
        final Semaphore arrived = new Semaphore(0);
        /** What another replica would be told after each chunk. */
        final List<Said> places = new ArrayList<>();

        Said said = Said.NOTHING;
        final FutureTask<Optional<Drain>> result = new FutureTask<>(
                () -> TALKER.speech(new QwenSpeech.Options("ash", "en", 1, 3, Lexicon.EMPTY), pacing, said)
                        .speak(text, this::take));
        Thread thread;
        int length;

        Turn after(Said place) {
            said = place;
            spanEnds.add(place.read());
            return this;
        }

        Turn add(String slice) {
            text.slice(length, slice);
            length += slice.codePointCount(0, slice.length());
            return this;
        }

        Turn end() {
            text.end(length, true);
            return this;
        }

        Turn start() {
            thread = Thread.ofVirtual().start(result);
            return this;
        }

        void assertSpansCoverTheText() {
            assertThat(spanEnds).isSorted().endsWith(length);
        }

        private void take(List<int[]> chunk, int utterance, int start, int end) {
            Said last = places.isEmpty() ? Said.NOTHING : places.getLast();
            int before = last.utterance() == utterance ? last.framesBefore() : frames.size();
            assertThat(start).isEqualTo(spanEnds.getLast());
            spanEnds.add(end);
            frames.addAll(chunk);
            places.add(new Said(end, utterance, before, List.copyOf(frames).subList(before, frames.size())));
            arrived.release();
        }
    }
}
