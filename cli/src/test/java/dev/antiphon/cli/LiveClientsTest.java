package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;
import static org.junit.jupiter.api.parallel.ResourceAccessMode.READ;
import static org.junit.jupiter.api.parallel.ResourceLockTarget.CHILDREN;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/**
 * Real Realtime clients, unmodified, talk to one {@code serve} with the default models. They speak in real time, which
 * leaves the server idle for long, so two call at once. One that interrupts has the server to itself: its speed decides
 * where the story is cut, and so what the model says next.
 */
@ResourceLock(value = LiveClientsTest.SERVER, mode = READ, target = CHILDREN)
class LiveClientsTest {
    static final String SERVER = "server";

    @TempDir
    static Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"with_openai.py", "with_pipecat.py", "with_agents.js", "with_livekit.js"})
    @ResourceLock(SERVER)
    void aClientInterruptsAReplyGetsItsAnswerAndRunsATool(String script) throws Exception {
        JsonNode report = check(script);

        assertThat(text(report, "/heard/0")).containsIgnoringCase("story about a fox");
        assertThat(text(report, "/replies/0/status")).isEqualTo("incomplete");
        assertKeptOnlyTheStartOfTheStory(report);

        assertThat(text(report, "/heard/1")).containsIgnoringCase("capital of France");
        assertSpokenInFull(report.at("/replies/1"), "Paris");

        assertThat(report.get("calls")).hasSize(1);
        assertThat(text(report, "/calls/0/city")).containsIgnoringCase("Paris");
        assertSpokenInFull(report.at("/replies/2"), "snow");
    }

    @Test
    @ResourceLock(SERVER)
    void speechSilencesTheReplyAndHistoryKeepsWhatWasHeard() throws Exception {
        JsonNode report = check("turn_taking.py", "interruption");

        assertThat(text(report, "/responses/0/status")).isEqualTo("cancelled");
        assertThat(text(report, "/responses/0/status_details/reason")).isEqualTo("turn_detected");
        assertThat(number(report, "/late_audio_deltas")).isZero();
        assertKeptOnlyTheStartOfTheStory(report);
        // The recogniser's times are good to about 200 ms, in which a short word or two fit.
        int played = report.required("story_played").size();
        assertThat(words(text(report, "/story_kept"))).as(report.toString()).isBetween(played - 2, played + 1);

        assertThat(text(report, "/responses/1/status")).isEqualTo("completed");
        JsonNode usage = report.at("/responses/1/usage");
        assertThat(number(usage, "/input_tokens") - number(usage, "/input_token_details/cached_tokens"))
                .as("only the new question and its framing are computed: %s", usage)
                .isBetween(1, 22);
    }

    @ParameterizedTest
    @ValueSource(strings = {"pause", "noises"})
    @Execution(CONCURRENT)
    void neitherAShortPauseNorANoiseMakesATurn(String scene) throws Exception {
        JsonNode report = check("turn_taking.py", scene);

        assertThat(number(report, "/responses_created")).isOne();
        assertThat(report.get("heard")).hasSize(1);
        assertThat(text(report, "/heard/0")).containsPattern("(?i)what is the capital\\W+of France");
        assertSpokenInFull(report.at("/replies/0"), "Paris");
    }

    @ParameterizedTest
    @ValueSource(strings = {"pcmu", "pcma"})
    @Execution(CONCURRENT)
    void aTelephoneIsUnderstoodAndUnderstands(String format) throws Exception {
        JsonNode report = check("turn_taking.py", format);

        assertThat(text(report, "/heard/0")).containsIgnoringCase("capital of France");
        assertSpokenInFull(report.at("/replies/0"), "Paris");
        assertThat(text(report, "/reply_played")).containsIgnoringCase("Paris");
    }

    @Test
    @Execution(CONCURRENT)
    void theLatencyBenchmarkNeverFindsItsQuestionCached() throws Exception {
        Path question = folder.resolve("capital.wav");
        Files.write(
                question,
                SharedServer.api().say("What is the capital of France?").wav());
        JsonNode report = Scripts.report(folder, "benchmarks/live_turn.py", question.toString(), "--runs", "1");

        assertThat(report.get("runs")).hasSize(1);
        assertThat(text(report, "/runs/0/reply")).contains("Paris");
        assertThat(number(report, "/questions_cached")).isZero();
        assertThat(number(report, "/p50_ms"))
                .isEqualTo(number(report, "/runs/0/ms"))
                .isPositive();
    }

    private static void assertKeptOnlyTheStartOfTheStory(JsonNode report) {
        String kept = text(report, "/story_kept");
        assertThat(kept).isNotBlank();
        assertThat(text(report, "/replies/0/transcript")).startsWith(kept).hasSizeGreaterThan(kept.length());
    }

    private static void assertSpokenInFull(JsonNode reply, String word) {
        assertThat(text(reply, "/status")).isEqualTo("completed");
        assertThat(text(reply, "/transcript")).containsIgnoringCase(word);
        assertThat(number(reply, "/audio_ms") / words(text(reply, "/transcript")))
                .as("milliseconds of audio for each word of %s", reply)
                .isBetween(150, 1200);
    }

    private static JsonNode check(String script, String... args) throws Exception {
        JsonNode report = Scripts.report(folder, "checks/realtime/" + script, args);
        assertThat(report.get("errors")).isEmpty();
        return report;
    }

    private static String text(JsonNode node, String pointer) {
        return node.requiredAt(pointer).stringValue();
    }

    private static int number(JsonNode node, String pointer) {
        return node.requiredAt(pointer).intValue();
    }

    private static int words(String text) {
        return text.strip().split("\\s+", -1).length;
    }
}
