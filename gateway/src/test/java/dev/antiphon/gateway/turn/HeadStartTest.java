package dev.antiphon.gateway.turn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.gateway.turn.FakeStages.Batch;
import dev.antiphon.gateway.turn.Stages.AttemptId;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class HeadStartTest {
    private static final Task.Voicing VOICING = new Task.Voicing(null, null, null, true);
    private static final Task REPLY = new Task.Reply(List.of(), new Task.Sampling(null, null, null, null), VOICING);
    private static final Batch A_SECOND = new Batch(100, List.of());

    private final FakeStages stages = new FakeStages();

    private Relay relay(Task task, Soundtrack.Pace pace, boolean crowded) {
        stages.crowded = crowded;
        Turn.Wiring wiring = new Turn.Wiring(stages, new Links(Duration.ofSeconds(1)), new Mailbox());
        Relay relay = new Relay(wiring, task, new Speaker(wiring, VOICING, false), new Soundtrack(pace, () -> 0, 0));
        AttemptId id = new AttemptId("turn", "1");
        relay.openTalker(id);
        relay.accept(new Signal.Accepted(0, "codec", "voice", "en"), id);
        relay.forward(A_SECOND);
        return relay;
    }

    private int framesSent() {
        return stages.links.get(Stage.CODEC2WAV).frames;
    }

    @Test
    void inACrowdAReplyStartsOnceEnoughOfItIsMadeAndIsNotHeldAgain() {
        Relay relay = relay(REPLY, Soundtrack.Pace.LIVE, true);
        relay.forward(A_SECOND);
        assertThat(framesSent()).isZero();
        relay.forward(A_SECOND);
        assertThat(framesSent()).isEqualTo(300);
        relay.forward(new Batch(1, List.of()));
        assertThat(framesSent()).isEqualTo(301);
    }

    @Test
    void aShortReplyStartsWhenItsTalkerHasFinished() {
        relay(REPLY, Soundtrack.Pace.STREAM, true).talkerClosed();
        assertThat(framesSent()).isEqualTo(100);
    }

    @Test
    void aHoldHasAnEnd() {
        Relay relay = relay(REPLY, Soundtrack.Pace.STREAM, true);
        relay.waited(HeadStart.LONGEST_HOLD.minusMillis(1));
        assertThat(framesSent()).isZero();
        relay.waited(Duration.ofMillis(1));
        assertThat(framesSent()).isEqualTo(100);
    }

    @Test
    void nothingIsHeldWithoutACrowdOrOfGivenTextOrAFile() {
        relay(REPLY, Soundtrack.Pace.LIVE, false);
        assertThat(framesSent()).isEqualTo(100);
        relay(new Task.Say("Hello", VOICING), Soundtrack.Pace.STREAM, true);
        assertThat(framesSent()).isEqualTo(100);
        relay(REPLY, Soundtrack.Pace.FILE, true);
        assertThat(framesSent()).isEqualTo(100);
    }
}
