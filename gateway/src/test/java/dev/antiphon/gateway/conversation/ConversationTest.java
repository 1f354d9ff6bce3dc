package dev.antiphon.gateway.conversation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.gateway.turn.Task;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The conversation's decisions. */
class ConversationTest extends ConversationFixture {
    @Test
    void withoutATruncationTheHistoryKeepsWhatWouldHaveBeenPlayed() {
        turn("Count.");
        List.of("One", " two", " three", " four").forEach(job()::utter);
        job().complete();
        host.pass(2 * FakeHost.WORD_MS);
        turn("Stop.");

        assertThat(prompt()).containsExactly("user: Count.", "assistant: One two", "user: Stop.");
    }

    @Test
    void aSentenceInterruptedBeforeAnyReplyWasHeardIsOneQuestion() {
        turn("How far is it");
        job().utter("Very");
        turn("to Oslo?");

        assertThat(prompt()).containsExactly("user: How far is it to Oslo?");
    }

    @Test
    void aCoughThatCancelsAnUnheardReplyDoesNotLoseTheQuestion() {
        turn("How far is it?");
        turn("");

        assertThat(caller.verdicts).extracting(Verdict::status).containsExactly(Verdict.Status.INTERRUPTED);
        assertThat(prompt()).containsExactly("user: How far is it?");
    }

    @Test
    void aReplyThatIsReadyLeavesTheMomentTheTurnEnds() {
        pauseAfter(500);
        job().hear("Hello?", "en");
        FakeHost.FakeJob early = job();
        early.utter("Yes.");
        early.complete();
        assertThat(early.released).isFalse();
        audio(400, false);

        Timings timings = caller.verdicts.getFirst().timings();
        assertThat(early.released).isTrue();
        assertThat(timings.firstAudioMs()).isLessThan(250);
        assertThat(timings.audioSentMs()).isEqualTo(timings.silenceMs()).isBetween(500L, 600L);
    }

    @Test
    void anEarlyFailureIsUnseenAndTheTurnIsTriedAgain() {
        pauseAfter(500);
        job().fail();
        audio(400, false);
        job().hear("Hello?", "en");
        job().complete();
        pauseAfter(500);
        job().hear("Again?", "en");
        job().fail();
        audio(400, false);
        job().complete();

        assertThat(caller.verdicts)
                .extracting(Verdict::status)
                .containsExactly(Verdict.Status.COMPLETED, Verdict.Status.COMPLETED);
    }

    @Test
    void anEarlyReplyThatNobodyAsksForIsDroppedButItsTranscriptKept() {
        conversation.update(session(false, 0));
        turn("Note this.");
        FakeHost.FakeJob early = job();
        assertThat(early.task.voicing()).isNotNull();
        host.pass(Guess.PATIENCE_MS);

        assertThat(host.running).doesNotContain(early);
        assertThat(early.released).isFalse();
        assertThat(caller.items).extracting(Item::text).containsExactly("Note this.");
    }

    @Test
    void earlyStartsAreLimitedForEachUtteranceAndShedUnderLoad() {
        for (int pause = 0; pause <= Intake.FREE_ATTEMPTS; pause++) {
            audio(150, true);
            audio(200, false);
        }
        assertThat(host.counted).filteredOn(EarlyStart.STARTED::equals).hasSize(Intake.FREE_ATTEMPTS);
        assertThat(host.counted).endsWith(EarlyStart.SHED);
        clear();
        host.counted.clear();
        host.roomToSpare = false;
        pauseAfter(500);
        assertThat(host.counted).containsExactly(EarlyStart.SHED);
        assertThat(host.running).isEmpty();
        audio(400, false);
        job().hear("Hello?", "en");

        assertThat(prompt()).containsExactly("user: Hello?");
    }

    @Test
    void anEarlyStartStopsAtTheTranscriptForAThinkerThatTakesNoGuesses() {
        host.mayGuess = false;
        pauseAfter(500);
        job().hear("Hello?", "en");
        assertThat(host.running).isEmpty();
        audio(400, false);
        assertThat(prompt()).containsExactly("user: Hello?");
        job().complete();

        assertThat(host.counted).containsExactly(EarlyStart.STARTED, EarlyStart.ADOPTED);
    }

    @Test
    void anEarlyReplyIsShedIfTheLoadRoseWhileItWasTranscribed() {
        pauseAfter(500);
        host.roomToSpare = false;
        job().hear("Hello?", "en");
        assertThat(host.running).isEmpty();
        audio(400, false);
        assertThat(prompt()).containsExactly("user: Hello?");
        job().complete();

        assertThat(host.counted).containsExactly(EarlyStart.STARTED, EarlyStart.SHED, EarlyStart.ADOPTED);
        assertThat(caller.verdicts.getFirst().timings().earlyStart()).isTrue();
    }

    @Test
    void onlyLongSpeechTellsTheLanguageAndOnlyShortSpeechIsGivenIt() {
        conversation.update(session(false, 0));
        List<String> asked = new ArrayList<>();
        for (int ms : new int[] {500, 4000, 500, 4000}) {
            pauseAfter(ms);
            asked.add(((Task.Transcribe) job().task).recording().language());
            job().hear("Words.", ms < 1000 ? "zh" : "de");
            audio(400, false);
        }
        assertThat(asked).containsExactly("", "", "de", "");
    }

    @Test
    void idlenessIsCountedFromTheEndOfPlayback() {
        conversation.update(session(true, 5000));
        turn("Count.");
        List.of("One", " two").forEach(job()::utter);
        job().complete();
        host.pass(2 * FakeHost.WORD_MS + 4999);
        assertThat(caller.timeouts).isZero();
        host.pass(1);

        assertThat(caller.timeouts).isOne();
        assertThat(caller.open).hasSize(1);
    }

    @Test
    void nobodyIsIdleWhileAnyCallAwaitsItsResult() {
        conversation.update(session(true, 5000));
        for (String id : List.of("a", "b")) {
            conversation.create(new Item(id, new Item.Call(new Task.ToolCall(id, "weather", "{}"))), null);
        }
        conversation.create(new Item("result of b", new Item.CallOutput("b", "Rain.")), null);
        conversation.create(typed("assistant", "One moment."), null);
        host.pass(60_000);
        assertThat(caller.timeouts).isZero();
        conversation.create(new Item("result of a", new Item.CallOutput("a", "Sun.")), null);
        host.pass(5000);

        assertThat(caller.timeouts).isOne();
    }

    @Test
    void aPrefillWaitsForChangesToStopAndMakesWayForAReply() {
        conversation.create(typed("user", "One"), null);
        host.pass(Prefill.DEBOUNCE_MS - 1);
        conversation.create(typed("assistant", "Two"), null);
        host.pass(Prefill.DEBOUNCE_MS - 1);
        assertThat(host.running).isEmpty();
        host.pass(1);
        assertThat(((Task.Reply) job().task).dialogue().prefillOnly()).isTrue();
        conversation.respond(ResponseRequest.plain(SPOKEN));

        assertThat(host.running).singleElement().matches(job -> job.task.voicing() != null);
    }

    @Test
    void theOldestItemsGoWhenThereAreTooManyButNotTheInstructions() {
        conversation.create(typed("system", "Be brief."), null);
        for (int i = 0; i <= History.MAX_ITEMS; i++) {
            conversation.create(typed("user", "No. " + i), null);
        }
        assertThat(caller.items)
                .hasSize(History.MAX_ITEMS)
                .extracting(Item::text)
                .startsWith("Be brief.", "No. 2");
    }

    @Test
    void everyResponseEndsExactlyOnceWhateverHappensInWhateverOrder() {
        Set<Verdict.Status> seen = new HashSet<>();
        int adopted = 0;
        for (int seed = 0; seed < 60; seed++) {
            open();
            Random random = new Random(seed);
            for (int step = 0; step < 200; step++) {
                if (random.nextBoolean() && !host.running.isEmpty()) {
                    advance(host.running.get(random.nextInt(host.running.size())), random);
                } else {
                    act(random);
                }
            }
            conversation.close("over");

            assertThat(caller.open).as("open responses with seed %d", seed).isEmpty();
            assertThat(host.isStill()).as("no turn or alarm with seed %d", seed).isTrue();
            assertThat(Collections.frequency(host.counted, EarlyStart.STARTED))
                    .isEqualTo(Collections.frequency(host.counted, EarlyStart.ADOPTED)
                            + Collections.frequency(host.counted, EarlyStart.DISCARDED));
            caller.verdicts.forEach(verdict -> seen.add(verdict.status()));
            adopted += (int) caller.verdicts.stream()
                    .filter(verdict -> verdict.timings().earlyStart())
                    .count();
        }
        assertThat(seen)
                .contains(
                        Verdict.Status.COMPLETED,
                        Verdict.Status.INTERRUPTED,
                        Verdict.Status.CANCELLED,
                        Verdict.Status.FAILED);
        assertThat(adopted).isPositive();
    }

    private static void advance(FakeHost.FakeJob job, Random random) {
        int roll = random.nextInt(10);
        if (roll == 0) {
            job.fail();
        } else if (job.task instanceof Task.Transcribe) {
            job.hear(roll == 1 ? "" : "Words.", "en");
        } else if (roll < 4) {
            job.complete();
        } else {
            job.utter(" word");
        }
    }

    private void act(Random random) {
        String anyItem = caller.items.isEmpty()
                ? "root"
                : caller.items.get(random.nextInt(caller.items.size())).id();
        try {
            switch (random.nextInt(14)) {
                case 0, 1 -> pauseAfter(200);
                case 2, 3, 4 -> audio(200, false);
                case 5 -> conversation.commit();
                case 6 -> clear();
                case 7 -> conversation.create(typed("user", "Typed."), anyItem);
                case 8 -> conversation.truncate(anyItem, random.nextInt(2000));
                case 9 -> conversation.delete(anyItem);
                case 10 ->
                    conversation.respond(new ResponseRequest(
                            random.nextBoolean() ? SPOKEN : WRITTEN,
                            random.nextInt(3) == 0,
                            null,
                            random.nextInt(4) == 0 ? "Said." : null,
                            null));
                case 11 -> conversation.cancel(null);
                case 12 -> conversation.update(session(random.nextBoolean(), random.nextInt(2) * 1000));
                default -> host.pass(random.nextInt(4000));
            }
        } catch (Refusal refused) {
            assertThat(refused.code()).isNotEmpty();
        }
    }
}
