package dev.antiphon.gateway;

import static dev.antiphon.gateway.Client.CHAT;
import static dev.antiphon.gateway.Client.SPEECH;
import static dev.antiphon.gateway.Client.assertError;
import static dev.antiphon.gateway.Client.chat;
import static dev.antiphon.gateway.Client.json;
import static dev.antiphon.gateway.Client.recording;
import static dev.antiphon.gateway.Client.speech;
import static dev.antiphon.gateway.Client.tree;
import static dev.antiphon.gateway.Client.voiced;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.antiphon.audio.Wav;
import dev.antiphon.v1.SpokenTurn;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
@ExtendWith(Rig.Shared.class)
class AudioRoutesTest {
    private final Rig rig;

    AudioRoutesTest(Rig rig) {
        this.rig = rig;
    }

    @Test
    void speaksAtTwentyFourKilohertzWithoutSeamsOrALostTail() throws Exception {
        HttpResponse<byte[]> response = rig.client.post(
                SPEECH,
                "{'input':'Twenty characters 😀.','response_format':'pcm','speed':1.5,'seed':3,'voice':{'id':'hum'}}");

        assertThat(response.body()).hasSize(48_000 * 2).isEqualTo(voiced("Twenty characters 😀."));
        assertThat(response.headers().firstValue("Content-Type")).hasValue("audio/pcm");
        assertThat(rig.script.lastSpeak.getSpeed()).isEqualTo(1.5f);
        assertThat(rig.script.lastSpeak.getSeed()).isEqualTo(3);
        assertThat(rig.script.lastSpeak.getWholeText()).isTrue();
    }

    @Test
    void longSpeechIsOneStreamedWavAndSeveralKafkaRecords() throws Exception {
        String text = "Forty seconds. ".repeat(27);
        HttpResponse<byte[]> response = rig.client.post(SPEECH, speech(text, "wav"));

        assertThat(response.body()).startsWith(Wav.streamedHeader(24_000)).hasSize(44 + voiced(text).length);
        List<SpokenTurn> parts = rig.spokenTurn(
                response.headers().firstValue("X-Antiphon-Turn-Id").orElseThrow());
        assertThat(parts).extracting(SpokenTurn::getPart).containsExactly(0, 1, 2);
        assertThat(parts).extracting(SpokenTurn::getText).containsExactly(text, "", "");
        assertThat(ByteString.copyFrom(parts.stream().map(SpokenTurn::getPcm).toList())
                        .toByteArray())
                .isEqualTo(voiced(text));
    }

    @Test
    void refusesBadSpeechRequests() throws Exception {
        assertError(rig.client.post(SPEECH, speech(" ", "wav")), 400, "invalid_value", "input");
        assertError(rig.client.post(SPEECH, speech("a".repeat(4097), "wav")), 400, "invalid_value", "input");
        assertError(
                rig.client.post(SPEECH, "{'input':'Hi','response_format':'wav','speed':5}"),
                400,
                "invalid_value",
                "speed");
        assertError(
                rig.client.post(SPEECH, "{'input':'Hi','response_format':'wav','pitch':2}"),
                400,
                "unsupported_parameter",
                "pitch");
        HttpResponse<byte[]> unknown =
                rig.client.post(SPEECH, "{'input':'Hi','response_format':'wav','voice':'nobody'}");
        assertThat(assertError(unknown, 400, "unknown_voice", "voice")).contains("nobody", "hum");
    }

    @Test
    void transcribesWavWhateverItIsCalled() throws Exception {
        HttpResponse<byte[]> response = rig.client.transcribe(
                recording(), "audio/pcm", Map.of("model", "whisper-1", "language", "en-GB", "temperature", "0.0"));

        assertThat(json(response)).isEqualTo(tree("{'text':'16000 samples.'}"));
        assertThat(rig.script.lastTranscribe.getLanguage()).isEqualTo("en");
        assertThat(rig.script.lastTranscribe.getLive()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"audio/pcm, 2000000", "audio/pcm; rate=16000, 3000000"})
    void transcribesRawSamplesAtTheStatedRate(String type, int samples) throws Exception {
        byte[] pcm = new byte[6_000_000];
        Arrays.fill(pcm, (byte) 7);
        assertThat(rig.client
                        .transcribe(pcm, type, Map.of("response_format", "text"))
                        .body())
                .asString(UTF_8)
                .isEqualTo(samples + " samples.\n");
    }

    @Test
    void theTranscriptOfSilenceIsEmpty() throws Exception {
        assertThat(json(rig.client.transcribe(Wav.write(new byte[3200], 16_000), "audio/wav", Map.of())))
                .isEqualTo(tree("{'text':''}"));
    }

    @Test
    void refusesBadTranscriptionRequests() throws Exception {
        assertError(
                rig.client.transcribe(new byte[4000], "application/octet-stream", Map.of()),
                400,
                "invalid_audio",
                "file");
        assertError(rig.client.transcribe(new byte[3], "audio/pcm", Map.of()), 400, "invalid_audio", "file");
        assertError(
                rig.client.transcribe(recording(), "audio/wav", Map.of("language", "xx")),
                400,
                "invalid_value",
                "language");
        assertError(
                rig.client.transcribe(recording(), "audio/wav", Map.of("response_format", "srt")),
                400,
                "unsupported_parameter",
                "response_format");
        assertError(
                rig.client.transcribe(recording(), "audio/wav", Map.of("prompt", "Names")),
                400,
                "unsupported_parameter",
                "prompt");
        assertError(rig.client.post("/v1/audio/transcriptions", "{}"), 400, "invalid_value", null);
    }

    @Test
    void largeBodiesOnTheirWayShutOutLargeRequestsButNotSmallOnes() throws Exception {
        // The voice does not exist, so this ends at once if it is let in.
        String longSpeech =
                "{'input':'%s','response_format':'pcm','speed':0.25,'voice':'nobody'}".formatted("a".repeat(4096));
        List<Socket> senders = new ArrayList<>();
        try {
            Rig.await(() -> {
                senders.add(rig.client.postAndStall(CHAT, "{", 36 << 20));
                return rig.client.post(SPEECH, longSpeech).statusCode() == 429;
            });
            HttpResponse<byte[]> refused = rig.client.transcribe(new byte[24 << 20], "audio/pcm", Map.of());
            assertThat(assertError(refused, 429, "at_capacity", null)).contains("memory");
            assertThat(refused.headers().firstValue("Retry-After")).isPresent();
            assertThat(rig.client.post(SPEECH, speech("Hi", "pcm")).body()).isEqualTo(voiced("Hi"));
        } finally {
            for (Socket sender : senders) {
                sender.close();
            }
        }
        Rig.await(() -> rig.client.post(SPEECH, longSpeech).statusCode() == 400);
    }

    @Test
    void statesItsLimitsOnSize() throws Exception {
        assertThat(assertError(
                        rig.client.transcribe(new byte[27 << 20], "audio/wav", Map.of()),
                        413,
                        "request_too_large",
                        "file"))
                .contains("25 MiB");
        assertThat(assertError(
                        rig.client.transcribe(new byte[2_000_000], "audio/pcm;rate=1000", Map.of()),
                        413,
                        "request_too_large",
                        "file"))
                .contains("15 minutes");
        assertThat(assertError(rig.client.post(CHAT, chat("a".repeat(37 << 20), "")), 413, "request_too_large", null))
                .contains("36 MiB");
    }
}
