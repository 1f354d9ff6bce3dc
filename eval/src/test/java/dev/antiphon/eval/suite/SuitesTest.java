package dev.antiphon.eval.suite;

import static dev.antiphon.eval.suite.ScriptedGateway.ASK_AGAIN;
import static dev.antiphon.eval.suite.ScriptedGateway.BREAK_OFF;
import static dev.antiphon.eval.suite.ScriptedGateway.REFUSE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.antiphon.audio.Wav;
import dev.antiphon.eval.UsageException;
import dev.antiphon.eval.result.JsonFiles;
import dev.antiphon.eval.result.Metric;
import dev.antiphon.eval.result.Result;
import dev.antiphon.eval.result.Sample;
import dev.antiphon.testing.Schemas;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SuitesTest {
    @TempDir
    Path folder;

    @AutoClose
    ScriptedGateway gateway;

    @BeforeEach
    void start() throws IOException {
        gateway = new ScriptedGateway();
        Files.write(folder.resolve("a.wav"), Wav.write(new byte[16_000], 16_000));
    }

    @Test
    void failedRequestsAreDeletionsThatAreListedAndHaveNoSpeed() throws Exception {
        gateway.replies.addAll(List.of("", REFUSE, BREAK_OFF));
        gateway.transcripts.add("Meet me at the harbor");

        Result result = run(Suite.TTS, "a.txt", "Meet me at the harbour.\nOpen the door.\nThank you.");

        assertThat(result.totals())
                .containsEntry("wer", 0.5)
                .containsEntry("failures", 2.0)
                .containsEntry("above_half", 2.0)
                .containsEntry("wer_of_rest", 0.0)
                .containsEntry("tail_cuts", 0.0)
                .containsEntry("throughput", 1 / result.wallSeconds())
                .containsEntry(
                        "e2el_p95_ms", result.samples().getFirst().timing().e2elMs());
        assertThat(result.samples())
                .map(Sample::error)
                .containsExactly(
                        null, "the server answered 429: full at the server", "the reply ended before its last event");
    }

    @Test
    void aRequestThatIsToldToWaitIsSentAgainAndCountedAndItsWaitIsLatency() throws Exception {
        gateway.replies.add(ASK_AGAIN);
        gateway.transcripts.add("Open the door");

        Result result = run(Suite.TTS, "a.txt", "Open the door.");

        assertThat(result.totals()).containsEntry("wer", 0.0).containsEntry("failures", 0.0);
        assertThat(result.samples().getFirst().timing().firstAudioMs()).isGreaterThanOrEqualTo(1000);
        assertThat(result.counters()).containsEntry("client", Map.of("refusals_retried", 1L));
    }

    @Test
    void oneThatIsToldToWaitTooLongFails() throws Exception {
        gateway.replies.add(ASK_AGAIN);
        gateway.retryAfterSeconds = 3600;

        assertThat(run(Suite.TTS, "a.txt", "Open the door.").totals()).isEqualTo(Map.of("failures", 1.0));
    }

    @Test
    void aRunInWhichAllFailedHasNoErrorRate() throws Exception {
        gateway.replies.add(REFUSE);

        assertThat(run(Suite.TTS, "a.txt", "Open the door.").totals()).isEqualTo(Map.of("failures", 1.0));
    }

    @Test
    void theResultReadsBackWholeAndHoldsNoKeyOrPlace() throws Exception {
        gateway.transcripts.addAll(List.of("open the", "thank you bye"));

        Result result = run(Suite.TTS, "a.txt", "Open the door.\nThank you.");

        assertThat(result.totals()).containsEntry("tail_cuts", 1.0).containsEntry("added_speech", 1.0);
        assertThat(result.counters().get("talker")).isEqualTo(Map.of("graph_replays", 6L, "kv_pages_free", 0L));
        assertThat(gateway.requests).map(request -> request.get("seed").asInt()).containsExactly(7, 8);
        assertThat(JsonFiles.MAPPER.readValue(folder.resolve("out/result.json"), Result.class))
                .isEqualTo(result);
        for (String file : List.of("out/result.json", "out/report.html")) {
            assertThat(folder.resolve(file))
                    .content()
                    .contains("tuned")
                    .doesNotContain(
                            "sk-secret", "127.0.0.1", folder.toString(), System.getProperty("user.home") + "/models");
        }
    }

    @Test
    void aSetsOwnReadingIsAsGoodAsItsText() throws Exception {
        gateway.transcripts.addAll(List.of("twelve kilograms", "12 kg"));

        Result result = run(Suite.TTS, "a.tsv", "text\tspoken\n12 kg\ttwelve kilograms\n12 kg\ttwelve kilograms");

        assertThat(result.totals()).containsEntry("wer", 0.0);
    }

    @Test
    void chineseIsScoredByCharacter() throws Exception {
        gateway.transcripts.add("今天天气很号");

        assertThat(run(Suite.TTS, "a.txt", "今天，天气很好。").totals()).containsEntry("wer", 1 / 6.0);
    }

    @Test
    void seedTtsPromptsGiveTheFloor() throws Exception {
        gateway.transcripts.addAll(List.of("open the door", "a human spoke here"));

        Result result = run(Suite.TTS, "meta.lst", "one|A human spoke this.|a.wav|Open the door.");

        assertThat(result.totals()).containsEntry("wer", 0.0).containsEntry("human_wer", 0.25);
    }

    @Test
    void aRunLongerThanOneBatchKeepsEverySampleInOrder() throws Exception {
        gateway.pieces = 250;
        gateway.transcripts.addAll(List.of("red", "green", "blue", "black"));

        Result result = run(Suite.TTS, "a.txt", "Red\nGreen\nBlue\nBlack");

        assertThat(result.samples()).map(s -> s.words().transcript()).containsExactly("red", "green", "blue", "black");
        assertThat(result.totals()).containsEntry("wer", 0.0);
    }

    @Test
    void problemsAreMarkedBothWaysAndAFailureIsWrong() throws Exception {
        gateway.replies.addAll(List.of("#### 4", "It is 4.", "Who knows?", REFUSE));
        String problem = "{\"question\": \"2 + 2?\", \"answer\": \"So.\\n#### 4\"}";

        Result result = run(Suite.GSM8K, "a.jsonl", String.join("\n", Collections.nCopies(4, problem)));

        assertThat(result.totals())
                .containsEntry("strict_accuracy", 0.25)
                .containsEntry("flexible_accuracy", 0.5)
                .containsEntry("unparsed", 1.0)
                .containsEntry("tokens_per_wall_second", 15 / result.wallSeconds())
                .doesNotContainKey("wer");
        assertThat(result.samples().getFirst().request()).isEqualTo(new Sample.Request("length", 30, 5));
    }

    @ParameterizedTest
    @CsvSource({
        "MMSU, input_audio text",
        "MMSU_TALKER, input_audio text",
        "MMMU, image_url text",
        "MMMU_TALKER, image_url text",
        "VIDEOMME, video_url text",
        "VIDEOMME_TALKER, video_url text",
        "VIDEOAMME, video_url input_audio text",
        "VIDEOAMME_TALKER, video_url input_audio text"
    })
    void aQuestionGoesWithItsMediaAndItsTalkerFormIsHeard(Suite suite, String parts) throws Exception {
        ImageIO.write(
                new BufferedImage(2, 2, BufferedImage.TYPE_INT_RGB),
                "png",
                folder.resolve("a.png").toFile());
        Files.writeString(folder.resolve("a.mp4"), "\0\0\0\30ftypisom\0\0\0\0isommp42");
        gateway.replies.add("It is warm. Answer: B");
        gateway.transcripts.add("it is worm answer b");
        String fields = suite.name().startsWith("MMSU")
                ? "'id':'q','audio':'a.wav','choice_a':'blue','choice_b':'red','answer_gt':'red','category':'c'"
                : suite.name().startsWith("MMMU")
                        ? "'id':'q','options':'[`blue`, `red`]','answer':'B','image_1':'a.png'"
                        : "'question_id':'q','video_path':'a.mp4','audio_path':'a.wav','options':['A. blue','B. red'],'answer':'B'";

        Result result = run(
                suite,
                "a.jsonl",
                ("{'question':'Which?'," + fields + "}").replace('\'', '"').replace('`', '\''));

        var content = gateway.requests.getFirst().at("/messages/1/content");
        assertThat(content).map(part -> part.get("type").asString()).containsExactly(parts.split(" ", -1));
        assertThat(content.get(content.size() - 1).get("text").asString()).contains("A. blue\nB. red");
        assertThat(result.totals()).containsEntry("accuracy", 1.0);
        assertThat(result.totals().get(Metric.WER.key())).isEqualTo(suite.speaks() ? 0.2 : null);
    }

    @Test
    void aSpokenAnswerThatBreaksOffOrIsMuteHasItsWordsDeleted() throws Exception {
        String row = "{'id':'N','question':'?','audio':'a.wav','choice_a':'blue','choice_b':'red','answer_gt':'red'}\n"
                .replace('\'', '"');
        gateway.replies.addAll(List.of(BREAK_OFF, "Answer: B"));
        gateway.pcmBytes = 0;

        Result result = run(Suite.MMSU_TALKER, "a.jsonl", row.replace("N", "1") + row.replace("N", "2"));

        assertThat(result.samples())
                .map(Sample::error)
                .containsExactly("the reply ended before its last event", "nothing was spoken");
        assertThat(result.samples())
                .allMatch(sample ->
                        sample.words().deletions() == 2 && !sample.answer().correct());
    }

    @Test
    void aSettingThatTheSuiteWouldIgnoreIsRefused() {
        Plan plan = new Plan(Suite.TTS, folder, 1, 0, null, null, null, null, null, null, Plan.Line.ULAW, false);

        assertThatThrownBy(() -> new Evaluations(gateway, Set.of(Suite.TTS), folder).prepare(plan))
                .isInstanceOf(UsageException.class)
                .hasMessage("the suite tts has no use for line");
    }

    @ParameterizedTest
    @CsvSource({"0, 10", "50, 25", "95, 74", "100, 80"})
    void percentilesInterpolate(double percent, double expected) {
        assertThat(Totals.percentile(List.of(80.0, 10.0, 40.0, 10.0), percent)).isCloseTo(expected, within(1e-3));
    }

    private Result run(Suite suite, String file, String content) throws Exception {
        Path data = Files.writeString(folder.resolve(file), content);
        Plan plan =
                new Plan(suite, data, 1, 7, null, null, null, null, null, null, Plan.Line.CLEAN, suite != Suite.TTS);
        Result result =
                new Evaluations(gateway, Set.of(suite), folder).prepare(plan).run(folder.resolve("out"));
        Schemas.assertValid("eval", Files.readString(folder.resolve("out/result.json")));
        return result;
    }
}
