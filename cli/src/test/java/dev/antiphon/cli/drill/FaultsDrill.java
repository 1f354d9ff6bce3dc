package dev.antiphon.cli.drill;

import static dev.antiphon.stage.Service.ASR_SCORER;
import static dev.antiphon.stage.Service.THINKER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.eval.client.Reply;
import dev.antiphon.eval.client.Requests;
import dev.antiphon.eval.client.ScoreFeed;
import dev.antiphon.stage.Service;
import dev.antiphon.stage.kafka.ClientProperties;
import dev.antiphon.testing.Wait;
import dev.antiphon.text.Alignment;
import dev.antiphon.text.Normaliser;
import dev.antiphon.text.WordErrors;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Processes are killed and frozen in the middle of their work. */
class FaultsDrill {
    enum Fault {
        /** SIGKILL. */
        KILLED,
        /** SIGSTOP, and SIGCONT as soon as another has taken over. */
        FROZEN
    }

    private static final double MOST_LATE_MS = 2000;
    private static final long SEED = 7;
    private static final String OPENING = "The ferry leaves at noon, and comes back before it is dark. "
            + "Bring a warm coat for the wind. The captain will tell you where to sit. ";
    private static final String CLOSE = "Children ride for free.";
    private static final String STORY = "Tell me a long story about a dog, in short sentences.";

    private Cluster cluster;

    FaultsDrill on(Cluster running) {
        cluster = running;
        return this;
    }

    @BeforeEach
    void heal() throws Exception {
        on(Cluster.whole());
    }

    /** The listener plays in real time and the stages are only 3 s ahead, so lateness shows. */
    @ParameterizedTest
    @CsvSource({"TALKER,FROZEN", "TALKER,KILLED", "CODEC2WAV,FROZEN", "CODEC2WAV,KILLED"})
    void aLiveReplyLosesItsReplica(Service stage, Fault fault) throws Exception {
        Heard heard;
        double struckAtMs;
        try (Line line = cluster.client.conversation(Drill.size("reply-tokens", 36, 64), SEED)) {
            heard = Client.respond(
                    line,
                    Map.of(
                            "instructions",
                            "You tell stories.",
                            "input",
                            List.of(Map.of(
                                    "type",
                                    "message",
                                    "role",
                                    "user",
                                    "content",
                                    List.of(Map.of("type", "input_text", "text", STORY))))));
            struckAtMs = strike(heard, stage, fault, () -> {});
        }
        Reply reply = heard.whole();
        assertEveryWordOnce(reply, reply.text(), cluster.client.dictate(reply.text(), SEED));
        judgeLateness("a live reply", stage, fault, reply, struckAtMs);
    }

    /** This route has word times. The last sentence is sent after the blow, so the stage cannot have finished. */
    @ParameterizedTest
    @CsvSource({"TALKER,FROZEN", "TALKER,KILLED", "CODEC2WAV,FROZEN", "CODEC2WAV,KILLED"})
    void dictationLosesItsReplica(Service stage, Fault fault) throws Exception {
        String text = OPENING + CLOSE;
        Heard undisturbed = cluster.client.dictate(text, SEED);
        Heard heard;
        double struckAtMs;
        try (Line line = cluster.client.dictation(SEED)) {
            heard = line.expect();
            line.send(Map.of("type", "speech.text", "text", OPENING));
            struckAtMs = strike(heard, stage, fault, () -> Client.finish(line, CLOSE));
        }
        assertThat(heard.words())
                .extracting(word -> word.text().replaceAll("[.,]", ""))
                .containsExactly(text.replaceAll("[.,]", "").split(" "));
        assertThat(heard.words()).isEqualTo(undisturbed.words());
        assertEveryWordOnce(heard.whole(), text, undisturbed);
        judgeLateness("dictation", stage, fault, heard.whole(), struckAtMs);
    }

    /** It thaws at the first token of its retry. The prompt is long, so that there is time to freeze it before its own. */
    @Test
    void aThinkerThatThawsAfterItsRetryAddsNothing() throws Exception {
        long failovers = cluster.failovers(THINKER);
        Heard heard;
        Node thinker;
        for (int attempt = 1; ; attempt++) {
            // The number keeps the prompt out of the prefix cache.
            heard = cluster.client.answer(attempt + ". " + OPENING.repeat(6) + "When does the ferry leave?", 24, SEED);
            thinker = cluster.serving(THINKER);
            thinker.freeze();
            if (heard.soFar().text().isEmpty()) {
                break;
            }
            thinker.thaw();
            heard.whole();
            cluster.awaitIdle();
            assertThat(attempt).as("freezes that came after the first token").isLessThan(3);
        }
        try {
            Wait.until("another thinker answers", () -> cluster.failovers(THINKER) > failovers);
        } finally {
            thinker.thaw();
        }
        Reply reply = heard.whole();
        assertThat(reply.text()).isNotBlank();
        assertEveryWordOnce(reply, reply.text(), cluster.client.dictate(reply.text(), SEED));
        Drill.report(
                "thinker frozen before its first token: first audio after %.0f ms",
                reply.timing().firstAudioMs());
        cluster.awaitIdle();
    }

    /** One process is both. Turns go on being spoken, and half of them land on the partitions of the dead scorer. */
    @Test
    void aKilledRecogniserLosesNoTurnAndAKilledScorerNoScore() throws Exception {
        Requests scored = new Requests(cluster.api.scoringAll(), "default");
        byte[] recording =
                Samples.wav(cluster.client.say(OPENING + CLOSE, SEED).whole().pcm());
        long failovers = cluster.failovers(ASR_SCORER);
        int turns = Drill.size("scored-turns", 10, 40);
        Set<String> unscored;
        long killedAt;
        try (Load<String> load =
                new Load<>(1, n -> scored.speak("Good morning.", n).turnId())) {
            load.awaitMore(turns / 4);
            var question = Map.of("role", "user", "content", Client.recording(recording));
            var chat = Map.<String, Object>of("messages", List.of(question), "max_completion_tokens", 1);
            try (var asked = new Load<>(1, 1, _ -> cluster.api.json(cluster.api.post("/v1/chat/completions", chat)))) {
                cluster.serving(ASR_SCORER).kill();
                killedAt = System.nanoTime();
                assertTranscript(
                        OPENING + CLOSE,
                        asked.awaitEnd().getFirst().at("/antiphon/heard").asString());
            }
            Drill.report(
                    "recogniser killed: the turn was answered %d ms later", (System.nanoTime() - killedAt) / 1_000_000);
            assertThat(cluster.failovers(ASR_SCORER))
                    .as("recognisers that took over")
                    .isGreaterThan(failovers);
            load.awaitMore(turns);
            unscored = new HashSet<>(load.stop());
        }
        int spoken = unscored.size();
        try (ScoreFeed feed = ScoreFeed.of(cluster.api, ClientProperties.NONE)) {
            for (long start = System.nanoTime();
                    !unscored.isEmpty() && System.nanoTime() - start < Wait.PATIENCE.toNanos(); ) {
                feed.pollHearing()
                        .filter(score -> unscored.remove(score.turnId()))
                        .ifPresent(score -> {
                            assertThat(score.unscoredReason()).isEmpty();
                            assertThat(score.transcript()).isNotBlank();
                        });
            }
        }
        assertThat(unscored).as("turns without a score").isEmpty();
        Drill.report(
                "scorer killed: all %d turns scored, the last %d ms later",
                spoken, (System.nanoTime() - killedAt) / 1_000_000);
    }

    /** Killed, it comes back without its log. No other process is restarted. */
    @ParameterizedTest
    @EnumSource
    void speechIsRefusedWithoutKafkaAndComesBackWithIt(Fault fault) throws Exception {
        Client client = cluster.client;
        byte[] before = client.say(CLOSE, SEED).whole().pcm();
        if (fault == Fault.KILLED) {
            cluster.kafka.kill();
        } else {
            cluster.kafka.freeze();
        }
        try {
            Heard first = client.say(CLOSE, SEED);
            long noticedMs = Wait.until("the gateway misses Kafka", () -> !cluster.api.isHealthy());
            Heard later = client.answer("Hello?", 4, SEED);
            assertThat(List.of(first.problem(), later.problem()))
                    .allSatisfy(problem ->
                            assertThat(problem).startsWith("503 Retry-After").contains("kafka_unavailable"));
            Drill.report(
                    "Kafka %s: unhealthy after %d ms; a turn begun at once was refused in %.0f ms, a later one in %.0f ms",
                    fault, noticedMs, first.tookMs(), later.tookMs());
            assertThat(client.write("What is the capital of Italy?", 8).whole().text())
                    .isNotBlank();
            assertTranscript(CLOSE, transcribe(before));
            Drill.limit("milliseconds to a refusal", Math.max(first.tookMs(), later.tookMs()), MOST_LATE_MS);
        } finally {
            if (fault == Fault.KILLED) {
                cluster.kafka.start();
            } else {
                cluster.kafka.thaw();
            }
        }
        cluster.kafka.awaitListening();
        long backMs = Wait.until(
                "speech is back", () -> client.say(CLOSE, SEED).problem().isEmpty());
        Drill.report("Kafka %s: speech was back %d ms after Kafka", fault, backMs);
        for (Node talker : cluster.replicas(Service.TALKER)) {
            long served = cluster.counter(talker, "calls_completed");
            Wait.until(
                    talker + " speaks again",
                    () -> client.say(CLOSE, SEED).problem().isEmpty()
                            && cluster.counter(talker, "calls_completed") > served);
        }
        Reply after = new Requests(cluster.api.scoringAll(), "default").speak(CLOSE, SEED);
        assertThat(after.pcm()).isEqualTo(before);
        try (ScoreFeed feed = ScoreFeed.of(cluster.api, ClientProperties.NONE)) {
            assertTranscript(CLOSE, feed.find(after.turnId(), Wait.PATIENCE).getTranscript());
        }
    }

    /**
     * At the first audio, when the listener has the least in hand. Waits for the end of the reply.
     *
     * @return how much audio the listener had by then
     */
    private double strike(Heard heard, Service stage, Fault fault, Runnable afterwards) throws Exception {
        long failovers = cluster.failovers(stage);
        Node victim = cluster.serving(stage);
        heard.awaitAudio();
        if (fault == Fault.KILLED) {
            victim.kill();
        } else {
            victim.freeze();
        }
        Double struckAtMs = heard.soFar().timing().audioMs();
        try {
            assertThat(struckAtMs).as("the audio before the blow").isNotNull();
            afterwards.run();
            Wait.until("another takes over", () -> heard.hasEnded() || cluster.failovers(stage) > failovers);
        } finally {
            if (fault == Fault.FROZEN) {
                victim.thaw();
            }
        }
        assertThat(heard.whole().timing().audioMs()).isGreaterThan(struckAtMs);
        assertThat(cluster.failovers(stage)).as("takeovers").isGreaterThan(failovers);
        cluster.awaitIdle();
        return struckAtMs;
    }

    private void assertEveryWordOnce(Reply reply, String text, Heard undisturbed) throws Exception {
        byte[] expected = undisturbed.whole().pcm();
        assertThat(Arrays.equals(reply.pcm(), expected))
                .as("its %d bytes are the %d of an undisturbed run of: %s", reply.pcm().length, expected.length, text)
                .isTrue();
        // What a thinker writes differs between processors, and Whisper cannot be trusted with just anything.
        if (Drill.LONG || text.startsWith(OPENING)) {
            assertTranscript(text, transcribe(reply.pcm()));
        }
    }

    private String transcribe(byte[] pcm) {
        return new Requests(cluster.api, "default")
                .transcribe(Samples.wav(pcm), 0, "whisper-1", "en")
                .text();
    }

    /** whisper-tiny mishears a word now and then, but a phrase that is lost or said twice changes the count. */
    private static void assertTranscript(String text, String transcript) {
        WordErrors errors = Alignment.of(Normaliser.forLanguage("en", Map.of()), text, transcript)
                .errors();
        String what = "\"" + text + "\" heard as \"" + transcript + '"';
        assertThat(errors.deletions() + errors.insertions()).as(what).isLessThanOrEqualTo(2);
        assertThat(errors.rate().orElseThrow()).as(what).isLessThanOrEqualTo(0.25);
    }

    private static void judgeLateness(String route, Service stage, Fault fault, Reply reply, double struckAtMs) {
        double lateMs = reply.timing().playback().underrunMs();
        Drill.report(
                "%s %s in %s, at %.0f of %.0f ms of audio: %.0f ms late",
                stage.label(), fault, route, struckAtMs, reply.timing().audioMs(), lateMs);
        Drill.limit("milliseconds late", lateMs, MOST_LATE_MS);
    }
}
