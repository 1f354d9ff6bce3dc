package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.antiphon.eval.client.ScoreFeed;
import dev.antiphon.testing.Fixtures;
import dev.antiphon.v1.ScoredTurn;
import dev.antiphon.v1.StopReason;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** All the services with a random Qwen3-TTS checkpoint, whose speech is noise, and the smallest real models. */
class QwenTtsTest {
    private static final int FRAME_BYTES = 1920 * Short.BYTES;
    private static final String TEXT = "Hello **there**, 你好。";

    @Test
    void itSpeaksAThinkersReplyAndAGivenText(@TempDir Path folder) throws Exception {
        try (Child server = Child.antiphon(
                folder,
                Map.of(),
                "serve",
                "--port=0",
                "--device=cpu",
                "--talker=" + Fixtures.tinyQwenTts(),
                "--thinker=HuggingFaceTB/SmolLM2-135M-Instruct",
                "--asr=openai/whisper-tiny")) {
            Api api = new Api(URI.create(server.awaitAddress()), null);

            assertAReplyIsSpokenAsItsWholeTextWouldBe(api);
            assertARequestChoosesTheSpeech(api);
            assertItsIdsCanBeSurveyed(api, folder);

            JsonNode counters = StatusTest.replica(api.status(), "talker").required("counters");
            assertThat(counters.required("frames").asLong()).isPositive();
            assertThat(counters.required("kv_pages_free")).isEqualTo(counters.required("kv_pages"));
        }
    }

    private static void assertAReplyIsSpokenAsItsWholeTextWouldBe(Api api) {
        Api.Answer answer = api.ask("What is the capital of Italy?");
        assertThat(answer.reply()).contains("Rome");
        assertThat(answer.pcm().length).isPositive().matches(length -> length % FRAME_BYTES == 0);
        try (ScoreFeed feed = api.scores()) {
            ScoredTurn score = feed.find(answer.turnId(), Duration.ofMinutes(3));
            assertThat(score.getStop().getReason())
                    .isIn(StopReason.STOP_REASON_STOP_TOKEN, StopReason.STOP_REASON_BUDGET);
        }
        assertThat(api.say(answer.reply()).pcm()).isEqualTo(answer.pcm());
    }

    private static void assertARequestChoosesTheSpeech(Api api) {
        byte[] plain = api.say(TEXT).pcm();

        assertThat(api.say(TEXT, Map.of("voice", "ash")).pcm()).isEqualTo(plain);
        assertThat(api.say(TEXT, Map.of("voice", "Birch")).pcm()).isNotEqualTo(plain);
        assertThat(api.say(TEXT, Map.of("language", "zh")).pcm()).isNotEqualTo(plain);
        assertThat(api.say(TEXT, Map.of("seed", 2)).pcm()).isNotEqualTo(plain);
        assertThat(api.say(TEXT, Map.of("speed", 2)).pcm().length).isCloseTo(plain.length / 2, withinPercentage(1));
        assertThatThrownBy(() -> api.say(TEXT, Map.of("speed", 0.5))).hasMessageContaining("from 1 to 4");
        assertThatThrownBy(() -> api.say(TEXT, Map.of("language", "sw"))).hasMessageContaining("de, en, ja, zh");
    }

    private static void assertItsIdsCanBeSurveyed(Api api, Path folder) throws IOException {
        JsonNode speech = api.sayWithCodes(TEXT, Map.of());
        SilenceRun run = new SilenceRun();
        run.add(speech);

        JsonNode result = run.save(folder).json();
        assertThat(result.path("codec").stringValue()).startsWith("qwen3-tts/");
        assertThat(result.path("frames").intValue() * FRAME_BYTES)
                .isPositive()
                .isEqualTo(speech.path("audio").binaryValue().length);
    }
}
