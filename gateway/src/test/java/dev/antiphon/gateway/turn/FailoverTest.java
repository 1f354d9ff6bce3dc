package dev.antiphon.gateway.turn;

import static dev.antiphon.gateway.turn.Stage.CODEC2WAV;
import static dev.antiphon.gateway.turn.Stage.RECOGNISER;
import static dev.antiphon.gateway.turn.Stage.TALKER;
import static dev.antiphon.gateway.turn.Stage.THINKER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.gateway.turn.Failure.Reason;
import dev.antiphon.gateway.turn.FakeStages.Batch;
import dev.antiphon.gateway.turn.FakeStages.FakeLink;
import dev.antiphon.stage.flow.Priority;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Turns that lose replicas, on a clock that the test moves. */
class FailoverTest implements Turns.Observer {
    private static final Task.Voicing STREAMED = new Task.Voicing(null, null, null, true);
    private static final List<Task.Message> HELLO = List.of(new Task.Message("user", List.of(new Task.Words("Hello"))));
    private static final Task REPLY = new Task.Reply(HELLO, new Task.Sampling(null, null, null, null), STREAMED);
    private static final Task FILE =
            new Task.TranscribeFile(new Upload(() -> new byte[0], List.of(), "", 0, false, false, false));
    private static final Signal.Frames BATCH = new Batch(3, List.of());

    private final FakeStages stages = new FakeStages();
    private final List<Outcome> endings = new ArrayList<>();
    private final List<TurnEvent> events = new ArrayList<>();
    private final List<Stage> takeovers = new ArrayList<>();
    private Turn turn;
    private long now;
    private long nanosPerReading;

    @Override
    public void started() {}

    @Override
    public void ended(Outcome outcome) {
        endings.add(outcome);
    }

    @Override
    public void tookOver(Stage stage) {
        takeovers.add(stage);
    }

    @Test
    void anotherTalkerGetsTheVoiceTheSeedTheBatchesAndAllTheText() throws InterruptedException {
        startReplying(2);
        signal(THINKER, new Signal.Text("One."));
        signal(TALKER, BATCH);
        FakeLink decoder = link(CODEC2WAV);
        lose(TALKER);
        signal(THINKER, new Signal.Text(" Two."));
        signal(TALKER, accepted(1));
        signal(THINKER, new Signal.Text(" Three."));
        signal(THINKER, new Signal.Finished(false, 1, 3, 0, 0, null));

        assertThat(link(TALKER).replica).isEqualTo("talker-2");
        assertThat(link(TALKER).speech)
                .isEqualTo(new Stages.Speech(new Task.Voicing("voice", null, 77L, true), false, List.of(BATCH)));
        assertThat(stages.handedOffAs).isEqualTo(link(TALKER).id);
        assertThat(stages.handedOffAs.attempt()).isNotEqualTo(link(THINKER).id.attempt());
        assertThat(stages.handedOff).containsExactly("One. Two.", " Three.", "END");
        assertThat(link(CODEC2WAV)).isSameAs(decoder);
        assertThat(takeovers).containsExactly(TALKER);
    }

    @Test
    void aTalkerThatWouldStartAgainOrHasAnotherCodecIsNotHeard() throws InterruptedException {
        for (Signal answer : List.of(accepted(0), new Signal.Accepted(0, "other", "voice", "en", 77L, 1))) {
            startReplying(2);
            signal(TALKER, BATCH);
            lose(TALKER);
            signal(TALKER, answer);
        }
        assertThat(endings)
                .map(ending -> ending.failure().message())
                .containsExactly(
                        "the talker was lost, and the other is of an older build that cannot take over",
                        "the talker was lost, and the other has another model for the voice voice");
    }

    @Test
    void aTalkerThatNeverAnswersIsLeftAfterTheLimitAndTheThinkerWritesToTheNext() throws InterruptedException {
        start(REPLY, 2);
        FakeLink first = link(TALKER);
        listen(Duration.ofSeconds(1));
        assertThat(first.over).isFalse();
        listen(Turn.TICK);
        signal(TALKER, accepted(0));

        assertThat(first.reported).isTrue();
        assertThat(link(THINKER).id.attempt()).isEqualTo(link(TALKER).id.attempt());
        assertThat(stages.handedOffAs).isNull();
    }

    @Test
    void onlyATurnThatATalkerHasTakenGoesPastTheNextOnesLine() throws InterruptedException {
        start(REPLY, 3);
        lose(TALKER);
        assertThat(link(TALKER).id.priority()).isEqualTo(Priority.NEW);

        signal(TALKER, accepted(0));
        lose(TALKER);
        assertThat(link(TALKER).id.priority()).isEqualTo(Priority.TAKEOVER);
    }

    @Test
    void aSilentReplicaIsAwaitedUntilAnotherIsUp() throws InterruptedException {
        stages.sparesUp = false;
        startReplying(2);
        FakeLink slow = link(TALKER);
        listen(Duration.ofSeconds(4), THINKER, CODEC2WAV);
        signal(TALKER, BATCH);
        listen(Duration.ofSeconds(4), THINKER, CODEC2WAV);
        assertThat(slow.over).isFalse();

        stages.sparesUp = true;
        listen(Turn.TICK, THINKER, CODEC2WAV);
        assertThat(slow.reported).isTrue();
        assertThat(endings).isEmpty();
    }

    @Test
    void aTakeoverWaitsAWhileForRoom() throws InterruptedException {
        startReplying(2);
        lose(TALKER);
        int refusals = 0;
        for (; endings.isEmpty(); refusals++) {
            assertThat(link(TALKER).replica).isEqualTo("talker-2");
            signal(TALKER, new Signal.Failed(new Failure(Reason.AT_CAPACITY, TALKER, "full")));
            listen(Turn.TICK, THINKER, CODEC2WAV);
        }
        assertThat(refusals).isEqualTo(Failover.GRACE.dividedBy(Turn.TICK) + 1);
        assertThat(takeovers).isEmpty();
    }

    @Test
    void aTurnThatNoStageHasTakenDoesNotWaitForRoom() throws InterruptedException {
        start(REPLY, 2);
        lose(TALKER);
        signal(TALKER, new Signal.Failed(new Failure(Reason.AT_CAPACITY, TALKER, "full")));
        assertThat(failure().reason()).isEqualTo(Reason.AT_CAPACITY);
    }

    @Test
    void aTurnThatBringsDownEachReplicaIsGivenUp() throws InterruptedException {
        start(REPLY, 9);
        List<String> tried = new ArrayList<>();
        while (endings.isEmpty()) {
            tried.add(link(TALKER).replica);
            lose(TALKER);
        }
        assertThat(tried).containsExactly("talker-1", "talker-2", "talker-3", "talker-4");
    }

    @Test
    void aThinkersRetryHasATalkerOpenedForItAndForgetsTheFirstsCalls() throws InterruptedException {
        startReplying(2);
        FakeLink firstTalker = link(TALKER);
        signal(THINKER, new Signal.Called(new Task.ToolCall("", "tool", "{}")));
        lose(THINKER);
        signal(TALKER, accepted(0));
        signal(THINKER, new Signal.Text("Hi"));

        assertThat(firstTalker.over).isTrue();
        assertThat(firstTalker.reported).isFalse();
        assertThat(link(THINKER).replica).isEqualTo("thinker-2");
        assertThat(link(THINKER).id.attempt())
                .isEqualTo(link(TALKER).id.attempt())
                .isNotEqualTo(firstTalker.id.attempt());
        assertThat(turn.cancel().calls()).isEmpty();
        assertThat(takeovers).containsExactly(THINKER);
    }

    @Test
    void aThinkerWhoseFirstWordsOnlyTheTalkerGotIsNotTriedAgain() throws InterruptedException {
        startReplying(2);
        signal(TALKER, BATCH);
        lose(THINKER);
        assertThat(failure().message()).isEqualTo("the reply broke off, since it is gone");
    }

    @Test
    void aReplicaLostAfterItsLastWordIsNotMissed() throws InterruptedException {
        start(new Task.Reply(HELLO, new Task.Sampling(null, null, null, null), null), 1);
        signal(THINKER, new Signal.Text("Hi"));
        signal(THINKER, new Signal.Finished(false, 1, 1, 0, 0, null));
        lose(THINKER);
        step();
        assertThat(failure()).isNull();
    }

    @Test
    void aDecisionGivesEachAnswerOnce() throws InterruptedException {
        var first = new TurnEvent.Answer(List.of(-1.0));
        var second = new TurnEvent.Answer(List.of(-2.0));
        start(new Task.Decide(HELLO, List.of()), 2);
        signal(THINKER, new Signal.Answered(first));
        lose(THINKER);
        signal(THINKER, new Signal.Answered(new TurnEvent.Answer(List.of(-1.001))));
        signal(THINKER, new Signal.Answered(second));
        assertThat(events).containsExactly(first, second);
    }

    @Test
    void aFileGoesOnOnlyIfItsStartIsHeardAsBefore() throws InterruptedException {
        start(FILE, 2);
        signal(RECOGNISER, new Signal.HeardPart(passage("One")));
        lose(RECOGNISER);
        signal(RECOGNISER, new Signal.HeardPart(passage("One")));
        signal(RECOGNISER, new Signal.HeardPart(passage("Two")));
        assertThat(events).containsExactly(passage("One"), passage("Two"));

        lose(RECOGNISER);
        signal(RECOGNISER, new Signal.HeardPart(passage("Won")));
        assertThat(failure().message()).contains("heard the start of the file differently");
    }

    private void start(Task task, int replicas) {
        stages.replicas = replicas;
        turn = new Turns(new Turns.Setup(stages, stages, () -> now += nanosPerReading, Duration.ofSeconds(1), ""), this)
                .start(task, Origin.NONE, now);
    }

    private void startReplying(int replicas) throws InterruptedException {
        start(REPLY, replicas);
        signal(TALKER, accepted(0));
    }

    private FakeLink link(Stage stage) {
        return stages.links.get(stage);
    }

    private void step() throws InterruptedException {
        turn.advance(Duration.ZERO).ifPresent(events::add);
    }

    private void signal(Stage from, Signal signal) throws InterruptedException {
        link(from).deliver(signal);
        step();
    }

    private void lose(Stage stage) throws InterruptedException {
        signal(stage, new Signal.Failed(new Failure(Reason.STAGE_UNAVAILABLE, stage, "it is gone")));
    }

    private void listen(Duration time, Stage... beating) throws InterruptedException {
        for (long ticks = time.dividedBy(Turn.TICK); ticks > 0 && endings.isEmpty(); ticks--) {
            for (Stage stage : beating) {
                signal(stage, new Signal.Alive());
            }
            nanosPerReading = Turn.TICK.toNanos();
            step();
            nanosPerReading = 0;
        }
    }

    private Failure failure() {
        assertThat(endings).hasSize(1);
        return endings.getFirst().failure();
    }

    private static Signal accepted(int resumed) {
        return new Signal.Accepted(2, "codec", "voice", "en", 77L, resumed);
    }

    private static Passage passage(String text) {
        var window = new Passage.Window(0, 0, 0, 0, 0);
        return new Passage(
                List.of(new Passage.Segment(0, 9, List.of(new Passage.Piece(text, 0)), List.of(), List.of(), window)),
                0);
    }
}
