package dev.antiphon.gateway.turn;

import static dev.antiphon.gateway.turn.Stage.CODEC2WAV;
import static dev.antiphon.gateway.turn.Stage.RECOGNISER;
import static dev.antiphon.gateway.turn.Stage.TALKER;
import static dev.antiphon.gateway.turn.Stage.THINKER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.gateway.turn.Failure.Reason;
import dev.antiphon.gateway.turn.FakeStages.Batch;
import dev.antiphon.gateway.turn.FakeStages.FakeLink;
import dev.antiphon.gateway.turn.Outcome.Ending;
import dev.antiphon.gateway.turn.Signal.Mark;
import dev.antiphon.gateway.turn.Task.Message;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The turn's states and deadlines, on a clock that the test moves. */
class TurnTest implements Turns.Observer {
    private static final Task.Voicing STREAMED = new Task.Voicing(null, null, null, true);
    private static final Task.Sampling DEFAULTS = new Task.Sampling(null, null, null, null);
    private static final Signal ALIVE = new Signal.Alive();
    private static final Signal CLOSED = new Signal.Closed();
    private static final Signal ACCEPTED = new Signal.Accepted(2, "codec", "voice", "en");

    private final List<Outcome> endings = new ArrayList<>();
    private final List<TurnEvent> events = new ArrayList<>();
    private FakeStages stages;
    private Turn turn;
    private long now;
    /** How far the clock moves each time that it is read. */
    private Duration pace = Duration.ZERO;

    @Override
    public void started() {
        endings.clear();
        events.clear();
    }

    @Override
    public void ended(Outcome outcome) {
        endings.add(outcome);
    }

    private void start(Task task) {
        stages = new FakeStages();
        turn = new Turns(new Turns.Setup(stages, stages, () -> now += pace.toNanos(), Duration.ofSeconds(1), ""), this)
                .start(task, Origin.NONE, now);
    }

    private void startSaying(String text) throws InterruptedException {
        start(new Task.Say(text, STREAMED));
        signal(TALKER, ACCEPTED);
        signal(CODEC2WAV, ALIVE);
    }

    private void step() throws InterruptedException {
        turn.advance(Duration.ZERO).ifPresent(events::add);
    }

    private void signal(Stage from, Signal signal) throws InterruptedException {
        stages.links.get(from).deliver(signal);
        step();
    }

    /** Lets time pass in the turn's own steps, with heartbeats from some stages only. */
    private void listen(Duration time, Stage... beating) throws InterruptedException {
        for (long ticks = time.dividedBy(Turn.TICK); ticks > 0 && endings.isEmpty(); ticks--) {
            for (Stage stage : beating) {
                if (endings.isEmpty()) {
                    signal(stage, ALIVE);
                }
            }
            pace = Turn.TICK;
            step();
            pace = Duration.ZERO;
        }
    }

    private static Signal sound(int milliseconds, int framesDone) {
        return new Signal.Sound(new byte[milliseconds * 48], 24_000, framesDone);
    }

    private static Message spokenMessage() {
        return new Message("user", List.of(new Task.Recording(new byte[2], "")));
    }

    private Failure failure() {
        assertThat(endings).hasSize(1);
        return endings.getFirst().failure();
    }

    @Test
    void aStageWithoutHeartbeatsIsLost() throws InterruptedException {
        startSaying("Hello");
        listen(Duration.ofSeconds(1).plus(Failover.GRACE), TALKER);
        assertThat(endings).isEmpty();
        listen(Duration.ofMillis(100), TALKER);
        assertThat(failure())
                .isEqualTo(new Failure(Reason.STAGE_UNAVAILABLE, CODEC2WAV, "the codec2wav stopped answering"));
    }

    @Test
    void aPauseOfTheGatewayIsNotALostStage() throws InterruptedException {
        startSaying("Hello");
        pace = Duration.ofMinutes(1);
        step();
        step();
        assertThat(endings).isEmpty();
    }

    @Test
    void aTalkerThatIsHeldBackIsNeitherReadNorLost() throws InterruptedException {
        startSaying("Hello");
        stages.links.get(CODEC2WAV).backedUp = true;
        signal(TALKER, new Batch(5, List.of()));
        listen(Duration.ofSeconds(10), CODEC2WAV);
        assertThat(endings).isEmpty();
        assertThat(stages.links.get(TALKER).asked).isFalse();

        stages.links.get(CODEC2WAV).backedUp = false;
        step();
        assertThat(stages.links.get(TALKER).asked).isTrue();
    }

    @Test
    void heartbeatsAloneDoNotKeepATurnForEver() throws InterruptedException {
        startSaying("Hello");
        listen(Watchdog.STALL_LIMIT.plusSeconds(1), TALKER, CODEC2WAV);
        assertThat(failure().message()).isEqualTo("the talker made no progress for 10 minutes");
    }

    @Test
    void speechThatHasNotBegunIsRefusedOnceKafkaIsMissed() throws InterruptedException {
        startSaying("Hello");
        listen(Duration.ofMillis(1500), TALKER, CODEC2WAV);
        assertThat(endings).isEmpty();
        stages.kafkaReady = false;
        listen(Duration.ofMillis(300), TALKER, CODEC2WAV);
        assertThat(failure().reason()).isEqualTo(Reason.KAFKA_UNAVAILABLE);
    }

    @Test
    void speechThatStallsWhileKafkaIsAwayFails() throws InterruptedException {
        startSaying("Hello");
        signal(TALKER, new Batch(10, List.of()));
        stages.kafkaReady = false;
        listen(Duration.ofSeconds(4), TALKER, CODEC2WAV);
        assertThat(endings).isEmpty();
        listen(Duration.ofSeconds(2), TALKER, CODEC2WAV);
        assertThat(failure().reason()).isEqualTo(Reason.KAFKA_UNAVAILABLE);
    }

    @Test
    void aFailedHandoffFailsTheTurn() throws InterruptedException {
        startSaying("Hello");
        stages.failHandoff.accept("no leader");
        step();
        assertThat(failure()).isEqualTo(new Failure(Reason.KAFKA_UNAVAILABLE, TALKER, "no leader"));
    }

    @Test
    void bothStagesHearWhatTheListenerHoldsAndMayMakeMore() throws InterruptedException {
        startSaying("Hello");
        signal(CODEC2WAV, sound(1000, 0));
        now += Duration.ofMillis(300).toNanos();
        signal(CODEC2WAV, sound(500, 0));

        Stages.Credit expected = new Stages.Credit(OptionalInt.of(1200), OptionalInt.of(1500 + Soundtrack.LEAD_MS));
        assertThat(stages.links.get(TALKER).credits).endsWith(expected);
        assertThat(stages.links.get(CODEC2WAV).credits).endsWith(expected);
    }

    @Test
    void theDecoderStaysOpenForCreditUntilItsLastFrameIsDone() throws InterruptedException {
        startSaying("Hello");
        signal(TALKER, new Batch(10, List.of()));
        signal(TALKER, CLOSED);
        signal(CODEC2WAV, sound(40, 4));
        assertThat(stages.links.get(CODEC2WAV).finished).isFalse();

        signal(CODEC2WAV, sound(60, 10));
        assertThat(stages.links.get(CODEC2WAV).finished).isTrue();
    }

    @Test
    void aLastBatchThatIsOnlyAPauseIsPlayedAndEndsTheTurn() throws InterruptedException {
        startSaying("...");
        signal(TALKER, new Batch(0, List.of()));
        signal(TALKER, CLOSED);
        assertThat(stages.links.get(CODEC2WAV).finished).isTrue();

        signal(CODEC2WAV, sound(300, 0));
        signal(CODEC2WAV, CLOSED);
        step();
        assertThat(failure()).isNull();
        assertThat(endings.getFirst().spoken().timings().audioMs()).isEqualTo(300);
    }

    private void startLive() throws InterruptedException {
        stages = new FakeStages();
        turn = new Turns(new Turns.Setup(stages, stages, () -> now += pace.toNanos(), Duration.ofSeconds(1), ""), this)
                .startLive("live", new Task.Say("Turn left now.", STREAMED), Tenant.ANYBODY);
        signal(TALKER, ACCEPTED);
    }

    @Test
    void aLiveTurnEarnsCreditOnlyAsItIsPlayed() throws InterruptedException {
        startLive();
        signal(CODEC2WAV, sound(4000, 0));
        listen(Duration.ofSeconds(2), TALKER, CODEC2WAV);
        assertThat(stages.links.get(TALKER).credits.getLast().limitMs()).hasValue(Soundtrack.LIVE_LEAD_MS);

        turn.release(Origin.NONE);
        now += Duration.ofMillis(1500).toNanos();
        int credits = stages.links.get(TALKER).credits.size();
        listen(Turn.TICK, TALKER, CODEC2WAV);
        assertThat(stages.links.get(TALKER).credits).hasSize(credits + 1);
        // The clock also moves each time that the step reads it.
        assertThat(stages.links.get(TALKER).credits.getLast().limitMs().orElseThrow() - Soundtrack.LIVE_LEAD_MS)
                .isBetween(1500, 2000);
    }

    @Test
    void aLiveTurnIsCountedAndScoredOnlyOnceReleasedAndTimesItsWordsWithoutPauses() throws InterruptedException {
        startLive();
        signal(TALKER, new Batch(30, List.of(new Mark(8, 4), new Mark(19, 9), new Mark(30, 14))));
        signal(CODEC2WAV, sound(100, 10));
        signal(CODEC2WAV, sound(200 + 400, 30));
        Outcome outcome = turn.cancel();
        assertThat(endings).isEmpty();
        assertThat(stages.published).isEmpty();

        turn.release(Origin.NONE);
        assertThat(endings).isEqualTo(stages.published).containsExactly(outcome);
        assertThat(outcome.spoken().timeline().words())
                .containsExactly(new Outcome.WordEnd(80, 4), new Outcome.WordEnd(190, 9), new Outcome.WordEnd(300, 14));
    }

    @Test
    void aCancelledTurnIsScoredOnTheWordsThatWereSent() throws InterruptedException {
        startSaying("😀 Go. Turn left now.");
        signal(TALKER, new Batch(10, List.of(new Mark(10, 5))));
        signal(TALKER, new Batch(30, List.of(new Mark(10, 10), new Mark(20, 15), new Mark(30, 20))));
        signal(CODEC2WAV, sound(250, 25));
        turn.close();
        assertThat(stages.published)
                .singleElement()
                .extracting(outcome -> outcome.spoken().text())
                .isEqualTo("😀 Go. Turn");
    }

    @Test
    void aDecoderThatSkipsFramesFailsTheTurn() throws InterruptedException {
        startSaying("Hello");
        signal(TALKER, new Batch(10, List.of()));
        signal(TALKER, CLOSED);
        signal(CODEC2WAV, sound(90, 9));
        signal(CODEC2WAV, CLOSED);
        assertThat(failure().message()).isEqualTo("the codec2wav stopped before its work was done");
    }

    @Test
    void everyRecordingIsHeardBeforeTheThinkerStarts() throws InterruptedException {
        Message answer = new Message("assistant", List.of(new Task.Words("Yes?")));
        start(new Task.Reply(List.of(spokenMessage(), answer, spokenMessage()), DEFAULTS, null));
        for (String transcript : List.of("One.", "Two.")) {
            assertThat(stages.lines).isNull();
            signal(RECOGNISER, new Signal.Heard(transcript, "en"));
            signal(RECOGNISER, CLOSED);
        }
        assertThat(stages.lines).extracting(Stages.Line::text).containsExactly("One.", "Yes?", "Two.");
        turn.close();
        assertThat(endings.getFirst().heard()).isEqualTo("Two.");
    }

    @Test
    void onlyAChatsShortRecordingIsUrgent() throws InterruptedException {
        int longest = (int) Recognition.AWAITED_LENGTH.toSeconds() * Task.Recording.SAMPLE_RATE * 2;
        List<Task.Part> recordings =
                List.of(new Task.Recording(new byte[longest + 2], ""), new Task.Recording(new byte[longest], ""));
        start(new Task.Reply(List.of(new Message("user", recordings)), DEFAULTS, null));
        signal(RECOGNISER, new Signal.Heard("One.", "en"));
        signal(RECOGNISER, CLOSED);
        assertThat(stages.awaited).containsExactly(false, true);
    }

    @Test
    void whateverHappensInWhateverOrderATurnEndsOnceAndLeavesNoStreamOpen() throws InterruptedException {
        Set<Ending> seen = EnumSet.noneOf(Ending.class);
        for (int seed = 0; seed < 500; seed++) {
            simulate(new Random(seed));
            Outcome outcome = endings.getFirst();
            turn.close();
            step();
            step();

            assertThat(endings).as("seed %d", seed).hasSize(1);
            assertThat(stages.links.values()).allMatch(link -> link.over);
            assertThat(events.subList(events.indexOf(outcome), events.size())).containsOnly(outcome);
            long sounds =
                    events.stream().filter(TurnEvent.Sound.class::isInstance).count();
            assertThat(stages.published).hasSize(sounds > 0 ? 1 : 0);
            if (outcome.ending() == Ending.COMPLETED) {
                assertThat(outcome.text()).isEqualTo("Hi there");
                assertThat(outcome.spoken().timings().audioMs()).isEqualTo(200);
            }
            seen.add(outcome.ending());
        }
        assertThat(seen).containsExactlyInAnyOrder(Ending.values());
    }

    /** Runs a spoken turn to its end, with signals piling up, failures and cancellation at random. */
    private void simulate(Random random) throws InterruptedException {
        start(new Task.Reply(List.of(spokenMessage()), DEFAULTS, STREAMED));
        Map<Stage, Deque<Signal>> scripts = Map.of(
                RECOGNISER, script(ALIVE, new Signal.Heard("Hello", "en"), CLOSED),
                THINKER,
                        script(
                                new Signal.Text("Hi"),
                                new Signal.Text(" there"),
                                new Signal.Finished(false, 1, 2, 0, 0, null),
                                CLOSED),
                TALKER, script(ACCEPTED, new Batch(1, List.of()), ALIVE, new Batch(1, List.of()), CLOSED),
                CODEC2WAV, script(ALIVE, sound(100, 1), sound(100, 2), CLOSED));
        while (endings.isEmpty()) {
            Stage stage = List.of(Stage.values()).get(random.nextInt(4));
            FakeLink link = stages.links.get(stage);
            int luck = random.nextInt(200);
            if (luck == 0) {
                turn.close();
            } else if (luck > 120 || link == null || !link.asked || link.over) {
                step();
            } else if (luck <= 2) {
                link.deliver(new Signal.Failed(new Failure(Reason.STAGE_FAILED, stage, "broken")));
            } else if (canSend(stage, link, scripts.get(stage).element())) {
                link.deliver(scripts.get(stage).remove());
            }
        }
    }

    private static Deque<Signal> script(Signal... signals) {
        return new ArrayDeque<>(List.of(signals));
    }

    /** A decoder can only answer what it has been sent. */
    private static boolean canSend(Stage stage, FakeLink link, Signal next) {
        return next instanceof Signal.Sound sound
                ? sound.framesDone() <= link.frames
                : stage != CODEC2WAV || !next.equals(CLOSED) || link.finished;
    }
}
