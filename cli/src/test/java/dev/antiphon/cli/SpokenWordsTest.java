package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.antiphon.audio.AudioDecoder;
import dev.antiphon.audio.Pcm16;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The speech route with the real voice. */
@Timeout(600)
class SpokenWordsTest {
    private static final String TEXT = "Pay $5.20 👍 now. Then go home.";

    @Test
    void fastSpeechAndItsWordTimesAreThoseOfTheSameSeedHalved() throws Exception {
        JsonNode usual = speak(Map.of("input", TEXT, "speed", 1));
        JsonNode fast = speak(Map.of("input", TEXT, "speed", 2));

        assertThat(fast.path("words"))
                .map(word -> word.path("word").stringValue())
                .containsExactly("Pay", "$5.20", "now", "Then", "go", "home");
        assertThat(2 * fast.path("duration").doubleValue())
                .isCloseTo(usual.path("duration").doubleValue(), within(0.005));
        float[] samples = Pcm16.toFloats(fast.path("audio").binaryValue());
        for (int i = 0; i < fast.path("words").size(); i++) {
            JsonNode word = fast.path("words").get(i);
            assertThat(2 * word.path("start").doubleValue())
                    .isCloseTo(usual.path("words").get(i).path("start").doubleValue(), within(0.005));
            assertThat(peak(
                            samples,
                            word.path("start").doubleValue(),
                            word.path("end").doubleValue()))
                    .isGreaterThan(0.03);
        }
        double secondSentence = fast.at("/words/3/start").doubleValue();
        assertThat(peak(samples, secondSentence - 0.1, secondSentence - 0.07)).isLessThan(0.01);
    }

    @Test
    void aScriptThatTheVoiceCannotSpeakIsRefusedEvenAfterGoodSentences() throws Exception {
        HttpResponse<byte[]> response = post(Map.of("input", "This is fine. So is this. 今天天气很好，我们去公园散步吧。"));

        assertThat(response.statusCode()).isEqualTo(400);
        assertThat(JsonMapper.shared()
                        .readTree(response.body())
                        .at("/error/param")
                        .stringValue())
                .isEqualTo("input");
    }

    @Test
    void textWithNothingToSayIsStillAnMp3() throws Exception {
        try (AudioDecoder mp3 = AudioDecoder.open(post(Map.of("input", "…")).body(), 24_000, Duration.ofMinutes(1))) {
            assertThat(mp3.rest()).isNotEmpty().containsOnly(0);
        }
    }

    private static double peak(float[] samples, double startSeconds, double endSeconds) {
        return IntStream.range((int) (startSeconds * 24_000), (int) (endSeconds * 24_000))
                .mapToDouble(i -> Math.abs(samples[i]))
                .max()
                .orElseThrow();
    }

    static JsonNode speak(Map<String, Object> fields) throws Exception {
        Map<String, Object> all = new HashMap<>(fields);
        all.putAll(Map.of("seed", 4, "response_format", "pcm", "stream_format", "json"));
        return JsonMapper.shared().readTree(post(all).body());
    }

    static HttpResponse<byte[]> post(Map<String, Object> fields) throws Exception {
        try (HttpClient http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            return http.send(
                    HttpRequest.newBuilder(URI.create(SharedServer.url() + "/v1/audio/speech"))
                            .POST(HttpRequest.BodyPublishers.ofByteArray(
                                    JsonMapper.shared().writeValueAsBytes(fields)))
                            .build(),
                    HttpResponse.BodyHandlers.ofByteArray());
        }
    }
}
