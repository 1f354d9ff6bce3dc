package dev.antiphon.gateway.turn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.gateway.dictation.Dictation;
import dev.antiphon.gateway.dictation.DictationEvent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A dictation's turns, over stages that accept all text and say nothing. */
class DictationTest implements Turns.Observer {
    private static final Task.Voicing VOICING = new Task.Voicing(null, null, null, true);

    private final FakeStages stages = new FakeStages();
    private final List<Outcome> endings = new ArrayList<>();
    private long now;
    private boolean room = true;
    private final Dictation dictation = new Dictation(
            new Turns(new Turns.Setup(stages, stages, () -> now, Duration.ofSeconds(1), ""), this),
            () -> now,
            _ -> room);

    @Override
    public void started() {}

    @Override
    public void ended(Outcome outcome) {
        endings.add(outcome);
    }

    @Test
    void textThatNothingFollowsIsSpokenAfterAWhile() throws InterruptedException {
        dictation.say("Wait", VOICING);
        acceptTurn();
        dictation.say(" for it", VOICING);
        now += Duration.ofSeconds(9).toNanos();
        signal(Stage.TALKER, new Signal.Alive());
        assertThat(stages.handedOff).containsExactly("Wait", " for", " it");

        now += Duration.ofSeconds(2).toNanos();
        signal(Stage.TALKER, new Signal.Alive());
        assertThat(stages.handedOff).endsWith("END");
    }

    @ParameterizedTest
    @ValueSource(strings = {"One more sentence. ", "Ask Prof. K. Lane today. ", "他说：“今天很好。”"})
    void aLongUtteranceGoesOnInANewTurnAfterASentenceAndLosesNothing(String sentence) throws InterruptedException {
        String text = "And so, at long last: " + sentence.repeat(2_850 / sentence.length());
        dictation.say(text, VOICING);
        dictation.end(VOICING);
        for (int turn = 0; turn < 2; turn++) {
            acceptTurn();
            signal(Stage.TALKER, new Signal.Closed());
            signal(Stage.CODEC2WAV, new Signal.Closed());
            assertThat(dictation.advance()).isEmpty();
        }

        assertThat(dictation.advance()).hasValue(new DictationEvent.Done(1, text.length(), 0));
        assertThat(endings.getFirst().text()).endsWith(sentence.strip()).hasSizeBetween(2000, 2000 + sentence.length());
        assertThat(endings.getFirst().text() + endings.getLast().text()).isEqualTo(text);
    }

    @Test
    void speechThatFindsNoMemoryFailsItsUtterance() throws InterruptedException {
        dictation.say("Hello", VOICING);
        acceptTurn();
        room = false;
        signal(Stage.CODEC2WAV, new Signal.Sound(new byte[4800], 24_000, 0));

        assertThat(dictation.advance().orElseThrow())
                .isInstanceOfSatisfying(
                        DictationEvent.Failed.class,
                        failed -> assertThat(failed.failure().reason()).isEqualTo(Failure.Reason.AT_CAPACITY));
        assertThat(stages.links.values()).allMatch(link -> link.over);
    }

    private void acceptTurn() throws InterruptedException {
        dictation.advance();
        signal(Stage.TALKER, new Signal.Accepted(0, "codec", "voice", "en"));
    }

    private void signal(Stage from, Signal signal) throws InterruptedException {
        stages.links.get(from).deliver(signal);
        assertThat(dictation.advance()).isEmpty();
    }
}
