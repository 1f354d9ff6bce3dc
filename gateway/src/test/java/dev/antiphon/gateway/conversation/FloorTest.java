package dev.antiphon.gateway.conversation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.gateway.listening.AudioFormat;
import dev.antiphon.gateway.listening.TurnDetection;
import dev.antiphon.gateway.turn.Task;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Who may speak when both want to, and what is still owed afterwards. */
class FloorTest extends ConversationFixture {
    private static final ResponseRequest GREETING = new ResponseRequest(SPOKEN, false, null, "Welcome.", null);
    private static final ResponseRequest IN_FRENCH = ResponseRequest.plain(
            new ReplyOptions("In French.", Task.Tools.NONE, null, null, SPOKEN.voicing(), AudioFormat.PCM));

    private void askDuringSpeech() {
        conversation.create(typed("user", "Weather?"), null);
        audio(100, false);
        audio(300, true);
        conversation.respond(IN_FRENCH);
    }

    private void finishSpeech(String transcript) {
        audio(300, true);
        audio(200, false);
        job().hear(transcript, "en");
        audio(400, false);
    }

    private boolean isVoicing() {
        return host.running.stream().anyMatch(job -> job.task.voicing() != null);
    }

    /** Leaves its transcript pending, and returns the recogniser's job. */
    private FakeHost.FakeJob untranscribedTurn() {
        pauseAfter(500);
        audio(400, false);
        return job();
    }

    @Test
    void aReplyAskedForDuringSpeechWaitsAndGivesWayToTheTurn() {
        askDuringSpeech();
        audio(2 * Intake.STALL_MS, true);
        assertThat(isVoicing()).isFalse();
        finishSpeech("In Oslo.");

        assertThat(caller.verdicts).extracting(Verdict::status).containsExactly(Verdict.Status.INTERRUPTED);
        assertThat(prompt()).containsExactly("user: Weather? In Oslo.");
    }

    @Test
    void aReplyThatGaveWayToACoughIsMadeAsItWasAskedFor() {
        askDuringSpeech();
        finishSpeech("");

        assertThat(caller.verdicts).extracting(Verdict::status).containsExactly(Verdict.Status.INTERRUPTED);
        assertThat(prompt()).containsExactly("system: In French.", "user: Weather?");
    }

    @Test
    void aWaitingReplyBeginsWhenTheAudioStopsComing() {
        askDuringSpeech();
        audio(500, true);
        host.pass(Intake.STALL_MS - 1);
        assertThat(isVoicing()).isFalse();
        host.pass(1);

        assertThat(isVoicing()).isTrue();
    }

    @Test
    void aWaitingReplyBeginsWhenTheBufferIsCleared() {
        askDuringSpeech();
        assertThat(isVoicing()).isFalse();
        clear();

        assertThat(isVoicing()).isTrue();
    }

    @Test
    void aFillerLeavesTheQuestionToBeAnswered() {
        ResponseRequest aside = new ResponseRequest(SPOKEN, false, List.of(typed("user", "Stall.")), null, null);
        for (ResponseRequest filler : List.of(GREETING, aside)) {
            open();
            FakeHost.FakeJob recogniser = untranscribedTurn();
            conversation.respond(filler);
            FakeHost.FakeJob filling = job();
            recogniser.hear("How far?", "en");
            filling.complete();

            assertThat(caller.open).hasSize(1);
            assertThat(prompt()).startsWith("user: How far?");
        }
    }

    @Test
    void aResponseWhoseInputIsTheQuestionAnswersIt() {
        FakeHost.FakeJob recogniser = untranscribedTurn();
        conversation.respond(new ResponseRequest(SPOKEN, false, List.copyOf(caller.items), null, null));
        recogniser.hear("How far?", "en");
        job().complete();

        assertThat(caller.open).isEmpty();
    }

    @Test
    void aFinishedReplyThatACoughCutToNothingIsMadeAgain() {
        turn("How far?");
        job().utter("Far.");
        job().complete();
        turn("");

        assertThat(caller.open).hasSize(1);
        assertThat(prompt()).containsExactly("user: How far?");
    }

    @Test
    void theClientsTruncationDecidesWhetherAReplyWasHeard() {
        for (int playedMs : new int[] {0, FakeHost.WORD_MS}) {
            open();
            turn("Count.");
            List.of("One", " two", " three").forEach(job()::utter);
            job().complete();
            host.pass(FakeHost.WORD_MS);
            audio(300, true);
            conversation.truncate(caller.items.getLast().id(), playedMs);
            finishSpeech("");

            assertThat(caller.open).hasSize(playedMs == 0 ? 1 : 0);
        }
    }

    @Test
    void aGreetingThatACoughCutOffIsSaidAgain() {
        conversation.respond(GREETING);
        turn("");

        assertThat(caller.verdicts).extracting(Verdict::status).containsExactly(Verdict.Status.INTERRUPTED);
        assertThat(caller.open).extracting(Response::request).containsExactly(GREETING);
    }

    @Test
    void aFillerDuringACoughDoesNotDisplaceTheAnswerThatIsOwed() {
        turn("How far?");
        audio(300, true);
        conversation.respond(GREETING);
        finishSpeech("");

        assertThat(prompt()).containsExactly("user: How far?");
    }

    @Test
    void withoutInterruptionAReplyStandsBeforeATurnThatItDidNotRead() {
        caller.speechInterrupts = false;
        conversation.update(new Session(
                AudioFormat.PCM,
                new Session.Recognition(true, "", ""),
                new Session.TurnTaking(TurnDetection.ServerVad.DEFAULT, true, false, 0),
                SPOKEN));
        turn("One?");
        FakeHost.FakeJob first = job();
        turn("Two?");
        first.utter("Uno.");
        first.complete();

        assertThat(prompt()).containsExactly("user: One?", "assistant: Uno.", "user: Two?");
    }
}
