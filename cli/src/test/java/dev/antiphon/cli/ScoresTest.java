package dev.antiphon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.antiphon.audio.Pcm16;
import dev.antiphon.eval.client.Reply;
import dev.antiphon.eval.client.Requests;
import dev.antiphon.eval.client.ScoreFeed;
import dev.antiphon.stage.kafka.Kafka;
import dev.antiphon.stage.kafka.Publisher;
import dev.antiphon.stage.kafka.Topic;
import dev.antiphon.testing.Fixtures;
import dev.antiphon.testing.Wait;
import dev.antiphon.v1.Ending;
import dev.antiphon.v1.ScoredTurn;
import dev.antiphon.v1.SpokenTurn;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The real voice, heard by the real scorer. */
@Timeout(600)
class ScoresTest {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final String TEXT = "Please leave the key under the green table";
    private static final int RATE = 24_000;

    @TempDir
    Path folder;

    @Test
    void speechThatLacksItsLastWordOrHasOneMoreOrHaltsIsFlagged() throws Exception {
        JsonNode speech = SpokenWordsTest.speak(Map.of("input", TEXT + "."));
        ByteString whole = pcm(speech);
        int samplesBefore = (int) (speech.at("/words/7/start").doubleValue() * RATE);
        int lastWord = samplesBefore * Pcm16.SAMPLE_BYTES;
        ByteString more = pcm(SpokenWordsTest.speak(Map.of("input", "Tomorrow.")));
        ByteString halfASecond = ByteString.copyFrom(new byte[RATE]);
        try (Kafka kafka = new Kafka("test", kafkaAddress(), "antiphon");
                Publisher turns = kafka.publisher(Topic.SPOKEN_TURNS)) {
            turns.publish("cut", turn("cut", whole.substring(0, lastWord))).get();
            turns.publish("added", turn("added", whole.concat(halfASecond).concat(more)))
                    .get();
        }

        ScoredTurn cut = score("cut");
        assertThat(List.of(cut.getTailCut(), cut.getAddedSpeech()))
                .as(cut.getTranscript())
                .containsExactly(true, false);
        assertThat(cut.getGaps().getSilences()).isZero();
        ScoredTurn added = score("added");
        assertThat(List.of(added.getTailCut(), added.getAddedSpeech()))
                .as(added.getTranscript())
                .containsExactly(false, true);
        assertThat(added.getGaps().getSilences()).isOne();
        // A score is counted after it is published.
        Wait.until(
                "added speech is counted",
                () -> Pattern.compile("antiphon_score_added_speech_total\\S* [1-9]")
                        .matcher(metrics())
                        .find());
        Wait.until(
                "the silence is counted",
                () -> Pattern.compile("antiphon_score_gaps_total\\{kind=\"silence\"\\S* [1-9]")
                        .matcher(metrics())
                        .find());
        assertThat(metrics())
                .containsPattern("antiphon_score_tail_cuts_total\\{service=\"asr-scorer\"} [1-9]")
                .containsPattern("antiphon_score_turns_total\\{outcome=\"scored\"\\S* [1-9]")
                .contains("antiphon_score_wer_bucket", "antiphon_score_edits_total");
    }

    @Test
    void anInterruptedResponseIsScoredAgainstTheWordsThatWereSent() throws Exception {
        String text =
                "The old man walked slowly down the road to the river, where his brother was waiting with a boat. "
                        .repeat(3);
        JsonNode response;
        try (HttpClient http = HttpClient.newHttpClient();
                LiveCall call = new LiveCall(http, URI.create(SharedServer.url()), "'antiphon': {'seed': 4}")) {
            call.send("{'type': 'response.create', 'response': {'antiphon': {'say': '" + text + "'}}}");
            for (int bytes = 0; bytes < 2 * RATE * Pcm16.SAMPLE_BYTES; ) {
                bytes += call.await("response.output_audio.delta").path("delta").binaryValue().length;
            }
            call.send("{'type': 'response.cancel'}");
            response = call.await("response.done").path("response");
        }

        ScoredTurn score = score(response.path("id").asString());
        assertThat(score.getEnding()).isEqualTo(Ending.ENDING_CANCELLED);
        assertThat(text)
                .startsWith(score.getText())
                .hasSizeGreaterThan(score.getText().length());
        assertThat(score.getText()).startsWith("The old man walked");
        assertThat(List.of(score.getTailCut(), score.getAddedSpeech()))
                .as(score.toString())
                .containsOnly(false);
    }

    @Test
    void thePythonExampleAndTheCommandReadWhoseTurnItWas() throws Exception {
        String id = SpokenWordsTest.post(Map.of(
                        "input",
                        TEXT + ". It is open.",
                        "seed",
                        4,
                        "response_format",
                        "pcm",
                        "metadata",
                        Map.of("call", "7")))
                .headers()
                .firstValue("X-Antiphon-Turn-Id")
                .orElseThrow();
        JsonNode line = ScoresCommand.toJson(score(id));
        assertThat(line.at("/alignment/0").toString()).isEqualTo("{\"reference\":\"please\",\"heard\":\"please\"}");
        assertThat(line.path("models").propertyNames()).containsExactly("codec2wav", "scorer", "talker");
        assertThat(line.path("models"))
                .allMatch(model -> model.path("revision").asString().length() == 40);
        assertThat(line.path("unit").asString()).isEqualTo("word");

        String protos = Fixtures.root().resolve("proto/src/main/proto").toString();
        python(
                "-m",
                "grpc_tools.protoc",
                "-I",
                protos,
                "--python_out=.",
                "antiphon/v1/scoring.proto",
                "antiphon/v1/common.proto");
        String script =
                Fixtures.root().resolve("scripts/examples/read_scores.py").toString();
        JsonNode read = Json.MAPPER.readTree(python(script, kafkaAddress(), id));
        assertThat(read.at("/metadata/call").asString()).isEqualTo("7");
        assertThat(List.of("turn_id", "metadata", "wer", "tail_cut"))
                .allSatisfy(key -> assertThat(read.required(key)).isEqualTo(line.required(key)));
    }

    @Test
    void aRecordingCanBeHeardAsTheScorerHearsIt() throws Exception {
        byte[] wav = SpokenWordsTest.post(Map.of("input", TEXT, "seed", 4, "response_format", "wav"))
                .body();

        Reply heard = new Requests(SharedServer.api().connection(), "default").transcribe(wav, 0, "scorer", "");

        assertThat(heard.text()).startsWith(TEXT);
    }

    private String python(String... arguments) throws Exception {
        ProcessBuilder builder = new ProcessBuilder(Fixtures.python().toString()).directory(folder.toFile());
        builder.command().addAll(List.of(arguments));
        builder.environment().put("PYTHONPATH", ".");
        return new Child(builder, folder).finish().output();
    }

    private static String metrics() throws Exception {
        try (var body = URI.create(SharedServer.url() + "/metrics").toURL().openStream()) {
            return new String(body.readAllBytes(), UTF_8);
        }
    }

    private static ByteString pcm(JsonNode speech) {
        return ByteString.copyFrom(speech.path("audio").binaryValue());
    }

    private static SpokenTurn turn(String id, ByteString pcm) {
        return SpokenTurn.newBuilder()
                .setTurnId(id)
                .setPartCount(1)
                .setText(TEXT)
                .setLanguage("en")
                .setSampleRate(RATE)
                .setPcm(pcm)
                .build();
    }

    private static String kafkaAddress() {
        return SharedServer.api().status().at("/kafka/address").asString();
    }

    private static ScoredTurn score(String id) {
        try (ScoreFeed feed = SharedServer.api().scores()) {
            return feed.find(id, PATIENCE);
        }
    }
}
