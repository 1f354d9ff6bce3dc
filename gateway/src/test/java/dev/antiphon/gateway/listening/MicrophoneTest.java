package dev.antiphon.gateway.listening;

import static dev.antiphon.gateway.listening.Sounds.joined;
import static dev.antiphon.gateway.listening.Sounds.silence;
import static dev.antiphon.gateway.listening.Sounds.tone;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.antiphon.audio.Audio;
import dev.antiphon.audio.Pcm16;
import dev.antiphon.gateway.listening.Event.Overflowed;
import dev.antiphon.gateway.listening.Event.Paused;
import dev.antiphon.gateway.listening.Event.Resumed;
import dev.antiphon.gateway.listening.Event.SpeechStarted;
import dev.antiphon.gateway.listening.Event.SpeechStopped;
import dev.antiphon.gateway.listening.TurnDetection.Eagerness;
import dev.antiphon.gateway.listening.TurnDetection.SemanticVad;
import dev.antiphon.gateway.listening.TurnDetection.ServerVad;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The rules of turn-taking, with a detector to which any loud tone is speech. */
class MicrophoneTest {
    private static final Duration LIMIT = Duration.ofSeconds(10);

    private Microphone microphone = new Microphone(frame -> Sounds.rms(frame) > 0.2 ? 1 : 0, LIMIT);

    @Test
    void committedAudioStartsAtTheDetectionLessThePadding() {
        byte[] sent = pcm(silence(1_000), tone(1_000), silence(600));
        assertThat(microphone.append(Arrays.copyOf(sent, 1_120 * 48))).isEmpty();
        List<Event> events = microphone.append(Arrays.copyOfRange(sent, 1_120 * 48, sent.length));

        assertThat(events.getFirst()).isEqualTo(new SpeechStarted(820));
        SpeechStopped stopped = (SpeechStopped) events.getLast();
        assertThat(stopped.utterance().audio())
                .isEqualTo(Arrays.copyOfRange(sent, 820 * 48, (int) stopped.audioEndMs() * 48));
        byte[] at16k = Pcm16.toBytes(
                new Audio(Pcm16.toFloats(sent), 24_000).resampled(16_000).samples());
        assertThat(stopped.utterance().pcm())
                .isEqualTo(Arrays.copyOfRange(at16k, 820 * 32, (int) stopped.audioEndMs() * 32));
    }

    @Test
    void noPaddingStillKeepsWhatWasDetected() {
        microphone.configure(AudioFormat.PCM, new ServerVad(0.5, 0, 500));
        assertThat(hear(silence(1_024), tone(500))).containsExactly(new SpeechStarted(1_024));
    }

    @ParameterizedTest
    @CsvSource({"0", "200"})
    void thePauseAndTheStopComeOnTimeHoweverSlowlyTheDetectorLetsGo(int lagMs) {
        int[] quietMs = {Integer.MAX_VALUE / 2};
        microphone = new Microphone(
                frame -> {
                    quietMs[0] = Sounds.rms(frame) > 0.1 ? 0 : quietMs[0] + 32;
                    return quietMs[0] <= lagMs ? 1 : 0;
                },
                LIMIT);
        List<Event> events = hear(silence(500), tone(1_000), silence(1_000));

        assertThat(events).hasExactlyElementsOfTypes(SpeechStarted.class, Paused.class, SpeechStopped.class);
        assertThat(((Paused) events.get(1)).utterance().endMs()).isBetween(1_590L, 1_620L);
        SpeechStopped stopped = (SpeechStopped) events.get(2);
        assertThat(stopped.speechEndMs()).isCloseTo(1_500, within(24L));
        assertThat(stopped.audioEndMs() - stopped.speechEndMs()).isBetween(500L, 507L);
        assertThat(stopped.sameAsPaused()).isTrue();
    }

    @Test
    void aShortPauseIsTakenBack() {
        assertThat(hear(silence(500), tone(500), silence(300), tone(500), silence(600)))
                .hasExactlyElementsOfTypes(
                        SpeechStarted.class, Paused.class, Resumed.class, Paused.class, SpeechStopped.class);
    }

    @Test
    void aFaintConsonantAtTheDeadlineIsGivenTimeToBecomeAWord() {
        float[] faint = Sounds.scaled(tone(150), 0.1);
        assertThat(hear(silence(500), tone(500), silence(450), faint, tone(300), silence(600)))
                .filteredOn(SpeechStopped.class::isInstance)
                .hasSize(1);
    }

    @ParameterizedTest
    @EnumSource
    void howTheAudioIsCutIntoAppendsChangesNothing(AudioFormat format) {
        float[] word = Sounds.spoken("en-us", "Hello there.").speech();
        byte[] sent = Sounds.encoded(joined(silence(700), word, silence(250), word, silence(900), word), format);
        Microphone whole = new Microphone(new AdaptiveDetector(), LIMIT);
        Microphone inPieces = new Microphone(new AdaptiveDetector(), LIMIT);
        whole.configure(format, ServerVad.DEFAULT);
        inPieces.configure(format, ServerVad.DEFAULT);

        List<Event> events = new ArrayList<>();
        Random random = new Random(3);
        for (int from = 0; from < sent.length; ) {
            int to = Math.min(sent.length, from + random.nextInt(1 << random.nextInt(12)));
            events.addAll(inPieces.append(Arrays.copyOfRange(sent, from, to)));
            from = to;
        }
        assertThat(events).hasAtLeastOneElementOfType(Resumed.class).hasAtLeastOneElementOfType(SpeechStopped.class);
        assertThat(events).usingRecursiveComparison().isEqualTo(whole.append(sent));
    }

    @Test
    void aSoundThatNeverPausesIsCutAtTheLimitAndNothingIsLost() {
        byte[] sent = pcm(tone(25_000));
        ByteArrayOutputStream kept = new ByteArrayOutputStream();
        for (Event event : microphone.append(sent)) {
            if (event instanceof SpeechStopped stopped) {
                assertThat(stopped.utterance().audio()).hasSize(10_000 * 48);
                assertThat(stopped.sameAsPaused()).isFalse();
                kept.writeBytes(stopped.utterance().audio());
            }
        }
        assertThat(kept.size()).isEqualTo(20_000 * 48);
        kept.writeBytes(microphone.commit().orElseThrow().audio());
        assertThat(kept.toByteArray()).isEqualTo(sent);
    }

    @Test
    void idleAudioIsNotKeptBeyondThePadding() {
        assertThat(hear(silence(30_000))).isEmpty();
        assertThat(microphone.commit().orElseThrow().audio().length).isLessThanOrEqualTo((300 + 34) * 48);
    }

    @Test
    void withoutDetectionAudioPastTheLimitIsRefusedAndTheRestKept() {
        microphone.configure(AudioFormat.PCM, null);
        for (int second = 0; second < 10; second++) {
            assertThat(hear(tone(1_000))).isEmpty();
        }
        assertThat(hear(tone(1_000))).containsExactly(new Overflowed(10_000));

        Utterance committed = microphone.commit().orElseThrow();
        assertThat(committed.audio()).hasSize(10_000 * 48);
        assertThat(committed.pcm()).hasSize(10_000 * 32);
        assertThat(microphone.commit()).isEmpty();
        assertThat(hear(tone(1_000))).isEmpty();
    }

    @Test
    void aSpareByteIsCarriedOverEvenACommit() {
        microphone.configure(AudioFormat.PCM, null);
        microphone.append(new byte[] {1, 0, 2});
        assertThat(microphone.commit().orElseThrow().audio()).containsExactly(1, 0);
        microphone.append(new byte[] {0, 3, 0});
        assertThat(microphone.commit().orElseThrow().audio()).containsExactly(2, 0, 3, 0);
    }

    @Test
    void theClockRunsOnThroughClearsAndChangesOfFormat() {
        hear(tone(500));
        microphone.configure(AudioFormat.PCM, new ServerVad(0.6, 100, 200));
        assertThat(microphone.isInTurn()).isTrue();
        for (int i = 0; i < 1_000; i++) {
            microphone.append(new byte[24]);
            microphone.clear();
        }
        assertThat(microphone.isInTurn()).isFalse();
        microphone.configure(AudioFormat.PCMA, ServerVad.DEFAULT);
        assertThat(microphone.append(Sounds.encoded(joined(silence(1_024), tone(200)), AudioFormat.PCMA)))
                .containsExactly(new SpeechStarted(1_000 + 1_120 - 300));
    }

    @ParameterizedTest
    @CsvSource({
        "LOW, What time is it?, 500",
        "LOW, I would like a ticket to., 8000",
        "MEDIUM, I would like a ticket to., 4000",
        "HIGH, I would like a ticket to., 2000",
        "MEDIUM, The thing is., 1333",
        "MEDIUM, , 1500"
    })
    void semanticDetectionWaitsAsLongAsTheWordsSuggest(Eagerness eagerness, String words, long waitMs) {
        microphone.configure(AudioFormat.PCM, new SemanticVad(eagerness));
        assertThat(hear(silence(500), tone(500), silence(200)).getLast()).isInstanceOf(Paused.class);
        if (words != null) {
            assertThat(microphone.wordsSoFar(words)).isEmpty();
        }
        SpeechStopped stopped = (SpeechStopped) hear(silence(8_500)).getFirst();
        assertThat(stopped.audioEndMs() - stopped.speechEndMs()).isBetween(waitMs - 200, waitMs + 8);
    }

    @Test
    void aLateTranscriptEndsTheTurnAtOnceAndAnOldOneIsForgotten() {
        microphone.configure(AudioFormat.PCM, new SemanticVad(Eagerness.MEDIUM));
        hear(silence(500), tone(500), silence(200));
        microphone.wordsSoFar("Hello.");
        assertThat(hear(tone(500), silence(900))).hasExactlyElementsOfTypes(Resumed.class, Paused.class);
        assertThat(microphone.wordsSoFar("Hello. Who is there?")).hasExactlyElementsOfTypes(SpeechStopped.class);
        assertThat(microphone.wordsSoFar("Hello. Who is there?")).isEmpty();
    }

    private List<Event> hear(float[]... parts) {
        return microphone.append(pcm(parts));
    }

    private static byte[] pcm(float[]... parts) {
        return Pcm16.toBytes(joined(parts));
    }
}
