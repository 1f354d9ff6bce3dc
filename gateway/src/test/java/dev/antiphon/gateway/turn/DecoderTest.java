package dev.antiphon.gateway.turn;

import static dev.antiphon.gateway.turn.Stage.CODEC2WAV;
import static dev.antiphon.gateway.turn.Stage.TALKER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.gateway.turn.Failure.Reason;
import dev.antiphon.gateway.turn.FakeStages.Batch;
import dev.antiphon.gateway.turn.FakeStages.FakeLink;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A turn that loses its codec2wav, on a clock that the test moves. */
class DecoderTest implements Turns.Observer {
    private static final Signal LOST = new Signal.Failed(new Failure(Reason.STAGE_UNAVAILABLE, CODEC2WAV, "gone"));

    private record Bookmark(int firstBatch) implements Signal.Bookmark {}

    private final FakeStages stages = new FakeStages();
    private final List<Outcome> endings = new ArrayList<>();
    private Turn turn;
    private FakeLink first;
    private long now;
    private long nanosPerReading;

    @Override
    public void started() {}

    @Override
    public void ended(Outcome outcome) {
        endings.add(outcome);
    }

    @BeforeEach
    void sayThreeBatches() throws InterruptedException {
        turn = new Turns(new Turns.Setup(stages, stages, () -> now += nanosPerReading, Duration.ofSeconds(1), ""), this)
                .start(new Task.Say("Hello", new Task.Voicing(null, null, null, true)), Origin.NONE, now);
        signal(TALKER, new Signal.Accepted(2, "codec", "voice", "en"));
        for (int frames : new int[] {1, 2, 4}) {
            signal(TALKER, new Batch(frames, List.of()));
        }
        first = stages.links.get(CODEC2WAV);
        stages.replicas = 2;
    }

    @Test
    void anotherReplicaGetsTheBookmarkAndOnlyTheBatchesThatItNames() throws InterruptedException {
        signal(CODEC2WAV, sound(3, new Bookmark(1)));
        signal(CODEC2WAV, LOST);
        signal(TALKER, new Batch(8, List.of()));

        assertThat(stages.links.get(CODEC2WAV).resumedFrom).isEqualTo(new Bookmark(1));
        assertThat(stages.links.get(CODEC2WAV).frames).isEqualTo(2 + 4 + 8);
        assertThat(endings).isEmpty();
    }

    @Test
    void aSilentReplicaIsLeftAndWhatItSaysLaterIsNotPlayed() throws InterruptedException {
        signal(CODEC2WAV, new Signal.Alive());
        nanosPerReading = Turn.TICK.toNanos();
        for (int tick = 0; tick < 11; tick++) {
            signal(TALKER, new Signal.Alive());
        }
        assertThat(first.over).isTrue();
        first.signals.accept(sound(7, new Bookmark(3)));

        assertThat(turn.advance(Duration.ZERO)).isEmpty();
        assertThat(stages.links.get(CODEC2WAV)).isNotSameAs(first);
        assertThat(stages.links.get(CODEC2WAV).frames).isEqualTo(7);
        assertThat(endings).isEmpty();
    }

    @Test
    void aStreamThatWasFinishedIsFinishedAgain() throws InterruptedException {
        signal(TALKER, new Signal.Closed());
        signal(CODEC2WAV, sound(7, new Bookmark(2)));
        signal(CODEC2WAV, LOST);
        assertThat(stages.links.get(CODEC2WAV).finished).isTrue();

        signal(CODEC2WAV, new Signal.Closed());
        turn.advance(Duration.ZERO);
        assertThat(endings).singleElement().extracting(Outcome::ending).isEqualTo(Outcome.Ending.COMPLETED);
    }

    @Test
    void aRefusalIsNotTriedElsewhere() throws InterruptedException {
        signal(CODEC2WAV, new Signal.Failed(new Failure(Reason.REJECTED, CODEC2WAV, "bad ids")));
        assertFailedWith("bad ids");
    }

    @Test
    void audioWithoutABookmarkCannotBeResumed() throws InterruptedException {
        signal(CODEC2WAV, sound(1, null));
        signal(CODEC2WAV, LOST);
        assertFailedWith("gone");
    }

    @Test
    void aReplicaThatIgnoresTheBookmarkIsNotPlayed() throws InterruptedException {
        signal(CODEC2WAV, sound(1, new Bookmark(0)));
        signal(CODEC2WAV, LOST);
        signal(CODEC2WAV, sound(1, null));
        assertFailedWith("older build");
        assertThat(endings.getFirst().spoken().timings().audioMs()).isEqualTo(10);
    }

    private void assertFailedWith(String message) {
        assertThat(endings).hasSize(1);
        assertThat(endings.getFirst().failure().message()).contains(message);
    }

    private void signal(Stage from, Signal signal) throws InterruptedException {
        stages.links.get(from).deliver(signal);
        turn.advance(Duration.ZERO);
    }

    private static Signal sound(int framesDone, Bookmark bookmark) {
        return new Signal.Sound(new byte[480], 24_000, framesDone, bookmark);
    }
}
