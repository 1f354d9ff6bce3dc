package dev.antiphon.gateway;

import static dev.antiphon.gateway.Client.CHAT;
import static dev.antiphon.gateway.Client.SPEECH;
import static dev.antiphon.gateway.Client.assertError;
import static dev.antiphon.gateway.Client.chat;
import static dev.antiphon.gateway.Client.json;
import static dev.antiphon.gateway.Client.recording;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.gateway.api.Limits;
import dev.antiphon.testing.Recorder;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The edge between what every route takes and what it refuses. */
@Timeout(120)
@ExtendWith(Rig.Shared.class)
class RefusalsTest {
    private static final String DATA = "messages[0].content[0].input_audio.data";

    private final Client client;

    @TempDir
    Path folder;

    RefusalsTest(Rig rig) {
        client = rig.client;
    }

    @Test
    void withoutAKeyOnlyTheGatewaysOwnPageMayPost() throws Exception {
        for (String route : List.of(CHAT, SPEECH, "/v1/audio/transcriptions", "/v1/audio/translations")) {
            var foreign = client.posting(route, "{}").header("Origin", "https://elsewhere.example");
            assertError(client.send(foreign, BodyHandlers.ofByteArray()), 403, "origin_not_allowed", null);
        }
        var own = client.posting(CHAT, chat("Hi", "")).header("Origin", "http://" + client.address());
        assertThat(client.send(own, BodyHandlers.discarding()).statusCode()).isEqualTo(200);
    }

    @Test
    void slowSpeechTakesLessTextAndSaysSoBeforeAnyAudio() throws Exception {
        String request = "{'speed':0.25, 'input':'" + "a".repeat(2_049) + "'}";
        assertThat(assertError(client.post(SPEECH, request), 400, "invalid_value", "input"))
                .endsWith("the limit at this speed is 2048");
        assertThat(Limits.speechCharacters(0.5)).isEqualTo(Limits.SPEECH_CHARACTERS);
        assertThat(Limits.speechCharacters(4)).isEqualTo(Limits.SPEECH_CHARACTERS);
    }

    @Test
    void jsonMayBeDeepAndWideOnlyUpToTheStatedLimits() throws Exception {
        assertThat(client.post(CHAT, withPrediction("[".repeat(127) + "]".repeat(127)))
                        .statusCode())
                .isEqualTo(200);
        assertThat(assertError(client.post(CHAT, withPrediction("[".repeat(128))), 413, "request_too_large", null))
                .contains("128 deep");
        assertThat(assertError(
                        client.post(CHAT, withPrediction("[" + "0,".repeat(100_000))), 413, "request_too_large", null))
                .contains("100000 tokens");
    }

    @Test
    void jsonIsReadAsWindowsSavesIt() throws Exception {
        String request = "{\"input\": \"Hi\",\r\n\"response_format\": \"pcm\"}\r\n";
        for (byte[] body : List.of(("\uFEFF" + request).getBytes(UTF_8), request.getBytes(UTF_16))) {
            var sent = client.request(SPEECH).POST(BodyPublishers.ofByteArray(body));
            assertThat(client.send(sent, BodyHandlers.ofByteArray()).body()).isEqualTo(Client.voiced("Hi"));
        }
    }

    @Test
    void aBodyThatIsSaidToBeTooLargeIsRefusedBeforeItIsSent() throws Exception {
        for (String path : List.of(CHAT, SPEECH, "/v1/audio/transcriptions")) {
            try (Socket socket = client.postAndStall(path, "", (int) (Limits.UPLOAD_BYTES * 3 / 2))) {
                assertThat(new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine())
                        .startsWith("HTTP/1.1 413");
            }
        }
    }

    @Test
    void aChatsRecordingGoesByItsContent() throws Exception {
        Path wav = Files.write(folder.resolve("question.wav"), recording());
        byte[] flac = Files.readAllBytes(Recorder.FLAC.save(wav, folder));

        assertThat(json(client.post(CHAT, asking(flac, "mp3")))
                        .at("/antiphon/heard")
                        .stringValue())
                .isEqualTo("16000 samples.");
        assertThat(assertError(
                        client.post(CHAT, asking("%PDF-1.7".getBytes(UTF_8), "mp3")), 400, "invalid_audio", DATA))
                .contains("PDF");
    }

    @Test
    void aSmallFileThatLastsTooLongIsRefused() throws Exception {
        Path silence =
                Recorder.synthesise("anullsrc=r=8000:cl=mono:d=901", "-frame_size 16000", folder.resolve("a.flac"));

        assertThat(assertError(
                        client.post(CHAT, asking(Files.readAllBytes(silence), "flac")), 413, "request_too_large", DATA))
                .contains("15 minutes");
    }

    @Test
    void whatTomcatItselfRefusesHasOpenAisShape() throws Exception {
        var longHeader = client.request("/v1/status").header("Authorization", "k".repeat(100_000));

        assertThat(assertError(client.send(longHeader, BodyHandlers.ofByteArray()), 400, "bad_request", null))
                .contains("header is too large");
        assertError(client.get("/v1/%00"), 400, "bad_request", null);
    }

    private static String withPrediction(String value) {
        return chat("Hi", "'prediction':" + value + ",");
    }

    private static String asking(byte[] audio, String format) {
        return "{'messages':[{'role':'user','content':[{'type':'input_audio','input_audio':{'data':'%s','format':'%s'}}]}]}"
                .formatted(Base64.getEncoder().encodeToString(audio), format);
    }
}
