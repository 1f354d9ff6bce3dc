package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.audio.Audio;
import dev.antiphon.audio.Wav;
import dev.antiphon.eval.client.ScoreFeed;
import dev.antiphon.eval.result.JsonFiles;
import dev.antiphon.eval.result.Result;
import dev.antiphon.testing.Fixtures;
import dev.antiphon.v1.Ending;
import dev.antiphon.v1.ScoredTurn;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** One {@code serve} with the default models, used as its users use it. */
@Order(Integer.MAX_VALUE)
class ServeTest {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @TempDir
    static Path folder;

    private static String url;
    private static Api api;

    @BeforeAll
    static void serve() {
        url = SharedServer.url();
        api = SharedServer.api();
    }

    @AfterEach
    void everyStageHasLetGoOfEveryTurn() throws InterruptedException {
        awaitStatus(status -> {
            JsonNode thinker = status.at("/stages/thinker/replicas/0/counters");
            return status.findValues("calls_active").stream()
                                    .mapToInt(JsonNode::asInt)
                                    .max()
                                    .orElseThrow()
                            == 0
                    && thinker.required("kv_pages_free").asInt()
                                    + thinker.required("kv_pages_cached").asInt()
                            == thinker.required("kv_pages_total").asInt();
        });
    }

    @AfterAll
    static void stopsCleanlyAndLeavesNothing() throws Exception {
        Child server = SharedServer.release();
        List<ProcessHandle> children = server.process.descendants().toList();
        Child.Result result = server.stop();
        assertThat(result.status()).isZero();
        assertThat(result.err()).doesNotContain("Exception", "ERROR").containsPattern("Memory: weights \\d+ MiB, KV");
        assertThat(children).isNotEmpty().noneMatch(ProcessHandle::isAlive);
        try (Stream<Path> left = Files.list(SharedServer.folder())) {
            assertThat(left).noneMatch(Files::isDirectory);
        }
    }

    @Test
    void aRecordedQuestionGetsASpokenAnswerAndItsScore() throws Exception {
        String question = Fixtures.data("questions/Bear-or-shark-trim.wav").toString();
        JsonNode answer = json(antiphon("ask", question, "-o", "reply.wav", "--json", "--url", url));

        assertThat(answer.get("heard").asString()).containsIgnoringCase("a bear or a shark");
        assertThat(answer.get("reply").asString()).containsPattern("(?i)bear|shark");
        assertThat(answer.get("first_audio_ms").asInt()).isPositive();
        assertThat(answer.get("wer").isNumber()).isTrue();
        assertThat(answer.get("wer").asDouble()).isLessThan(0.35);
        Audio reply = Wav.read(Files.readAllBytes(folder.resolve("reply.wav")));
        assertThat(reply.sampleRate()).isEqualTo(24_000);
        assertThat(reply.seconds()).isGreaterThan(1);
    }

    @Test
    void theOfficialPythonClientAsksAloud() throws Exception {
        Path question = folder.resolve("capital.wav");
        Files.write(question, api.say("What is the capital of France?").wav());
        JsonNode answer = json(python("scripts/examples/ask_aloud.py", url, question.toString(), "capital-reply.wav"));

        assertThat(answer.get("heard").asString()).containsIgnoringCase("capital of France");
        assertThat(answer.get("reply").asString()).contains("Paris");
        assertThat(antiphon("transcribe", "capital-reply.wav", "--url", url)).containsIgnoringCase("Paris");
        try (ScoreFeed feed = api.scores()) {
            ScoredTurn score = feed.find(answer.get("turn_id").asString(), PATIENCE);
            assertThat(score.getText()).isEqualTo(answer.get("reply").asString());
            assertThat(score.getTranscript()).containsIgnoringCase("Paris");
            assertThat(score.hasWer()).isTrue();
        }
    }

    @Test
    void theOfficialPythonClientGetsAudioWhileTheThinkerStillWrites() throws Exception {
        JsonNode report = json(python("scripts/checks/openai_streams.py", url));

        assertThat(report.get("heard").asString()).containsIgnoringCase("by the green door");
        assertThat(report.get("text").asString())
                .startsWith(report.get("text_at_first_audio").asString())
                .hasSizeGreaterThan(report.get("text_at_first_audio").asString().length());
        assertThat(report.get("pcm_bytes").asInt()).isEven().isGreaterThan(10 * 48_000);
    }

    @Test
    void textWithoutAClosingStopKeepsItsLastWord() throws Exception {
        String turnId = json(antiphon("say", "Done. See you at the harbour", "-o", "said.wav", "--json", "--url", url))
                .get("turn_id")
                .asString();
        assertThat(antiphon("transcribe", "said.wav", "--url", url)).containsPattern("(?i)see you at the harbou?r");
        try (ScoreFeed feed = api.scores()) {
            assertThat(feed.find(turnId, PATIENCE).getTailCut()).isFalse();
        }
        JsonNode first = json(antiphon("scores", "--url", url, "--from-start", "--count", "1"));
        assertThat(first.propertyNames()).contains("turn_id", "text", "transcript", "wer", "tail_cut", "added_speech");
    }

    @Test
    void hangingUpCancelsTheTurnAndOnlyWhatWasSentIsScored() throws Exception {
        String text = "The ferry leaves the north pier every hour, and returns before dark. ".repeat(55);
        HttpResponse<InputStream> response = speak(text);
        try (InputStream audio = response.body()) {
            assertThat(audio.readNBytes(96_000)).hasSize(96_000);
        }
        try (ScoreFeed feed = api.scores()) {
            ScoredTurn score = feed.find(turnId(response), PATIENCE);
            assertThat(score.getEnding()).isEqualTo(Ending.ENDING_CANCELLED);
            assertThat(text)
                    .startsWith(score.getText())
                    .hasSizeGreaterThan(score.getText().length());
            assertThat(score.getTranscript()).containsIgnoringCase("leaves the north");
        }
    }

    @Test
    void spokenSentencesAreUnderstoodAndNoneLosesItsEnd() throws Exception {
        List<String> texts = Stream.of("text/seedtts_en.tsv", "text/commonvoice_en.tsv")
                .flatMap(name -> Fixtures.table(name).stream())
                .map(row -> row.get("text"))
                .toList();
        Files.write(folder.resolve("sentences.txt"), texts);

        antiphon("eval", "tts", "--data", "sentences.txt", "--out", "spoken", "--concurrency", "3", "--url", url);

        Result result = JsonFiles.MAPPER.readValue(folder.resolve("spoken/result.json"), Result.class);
        System.out.println("Spoken sentences: " + result.totals());
        assertThat(result.samples()).map(sample -> sample.words().reference()).isEqualTo(texts);
        assertThat(result.samples()).noneMatch(sample -> sample.words().tailCut());
        assertThat(result.totals().get("wer")).isLessThanOrEqualTo(0.065);
    }

    private static HttpResponse<InputStream> speak(String text) throws Exception {
        var body = Map.of("model", "tts-1", "voice", "alloy", "response_format", "pcm", "input", text, "seed", 0);
        var request = HttpRequest.newBuilder(URI.create(url + "/v1/audio/speech"))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(Json.MAPPER.writeValueAsString(body)))
                .build();
        return HTTP.send(request, HttpResponse.BodyHandlers.ofInputStream());
    }

    private static String turnId(HttpResponse<?> response) {
        return response.headers().firstValue("X-Antiphon-Turn-Id").orElseThrow();
    }

    private static void awaitStatus(Predicate<JsonNode> condition) throws InterruptedException {
        for (long start = System.nanoTime(); !condition.test(api.status()); Thread.sleep(50)) {
            assertThat(Duration.ofNanos(System.nanoTime() - start))
                    .as(() -> api.status().toString())
                    .isLessThan(PATIENCE);
        }
    }

    private static String antiphon(String... args) throws Exception {
        return Child.antiphon(folder, Map.of(), args).finish().output();
    }

    private static String python(String script, String... args) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Fixtures.python().toString(), Fixtures.root().resolve(script).toString()));
        command.addAll(List.of(args));
        return new Child(new ProcessBuilder(command).directory(folder.toFile()), folder)
                .finish()
                .output();
    }

    private static JsonNode json(String text) {
        return Json.MAPPER.readTree(text);
    }
}
