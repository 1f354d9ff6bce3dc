package dev.antiphon.gateway;

import static dev.antiphon.gateway.Client.CHAT;
import static dev.antiphon.gateway.Client.SPEECH;
import static dev.antiphon.gateway.Client.assertError;
import static dev.antiphon.gateway.Client.chat;
import static dev.antiphon.gateway.Client.speech;
import static dev.antiphon.gateway.Client.voiced;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.antiphon.audio.Wav;
import dev.antiphon.v1.SpokenTurn;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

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
    void largeBodiesOnTheirWayShutOutLargeRequestsButNotSmallOnes() throws Exception {
        // The voice does not exist, so this ends at once if it is let in.
        String longSpeech =
                "{'input':'%s','response_format':'pcm','speed':0.25,'voice':'nobody'}".formatted("a".repeat(2048));
        List<Socket> senders = new ArrayList<>();
        try {
            Rig.await(() -> {
                senders.add(rig.client.postAndStall(CHAT, "{", 16 << 20));
                return rig.client.post(SPEECH, longSpeech).statusCode() == 429;
            });
            HttpResponse<byte[]> refused = rig.client.post(CHAT, chat("a".repeat(34 << 20), ""));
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
        String question =
                "{'messages':[{'role':'user','content':[{'type':'input_audio','input_audio':{'format':'wav','data':'WAV'}}]}]}";
        for (var limit : Map.of("25 MiB", 26 << 20, "15 minutes", 2_000_000).entrySet()) {
            String wav = Base64.getEncoder().encodeToString(Wav.write(new byte[limit.getValue()], 1_000));
            assertThat(assertError(
                            rig.client.post(CHAT, question.replace("WAV", wav)),
                            413,
                            "request_too_large",
                            "messages[0].content[0].input_audio.data"))
                    .contains(limit.getKey());
        }
        assertThat(assertError(rig.client.post(CHAT, chat("a".repeat(37 << 20), "")), 413, "request_too_large", null))
                .contains("36 MiB");
    }
}
