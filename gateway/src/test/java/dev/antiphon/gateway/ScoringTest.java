package dev.antiphon.gateway;

import static dev.antiphon.gateway.Client.assertError;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.stage.Build;
import dev.antiphon.v1.SpokenTurn;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import tools.jackson.databind.JsonNode;

/** Which turns go to the scorers, and what is said of them, on a gateway that samples none. */
@ExtendWith(Rig.Shared.class)
@Timeout(120)
class ScoringTest {
    private static final String SCORE = "X-Antiphon-Score";
    private static final String SPEECH = "{'input':'Hello.','response_format':'pcm','metadata':{'call':'7'}}";

    private static Rig rig;
    private static Client client;

    @BeforeAll
    static void start(Rig shared) throws Exception {
        rig = shared;
        client = rig.gateway(Map.of("antiphon.gateway.score-rate", "0"));
        Rig.await(() -> client.get("/health").statusCode() == 200);
    }

    @AfterAll
    static void stop() {
        client.close();
    }

    @Test
    void aTurnIsSampledOutAndCountedUnlessItsRequestInsists() throws Exception {
        long before = client.counter("turns_sampled_out");
        String left = turnId(client.post(Client.SPEECH, SPEECH));
        SpokenTurn taken =
                rig.spokenTurn(turnId(post(Client.SPEECH, SPEECH, "Always"))).getFirst();

        assertThat(rig.wasPublished(left)).isFalse();
        assertThat(client.counter("turns_sampled_out")).isEqualTo(before + 1);
        assertThat(client.get("/metrics").body()).asString().contains("antiphon_turns_sampled_out_total");
        assertThat(taken.getAlwaysScored()).isTrue();
        assertThat(taken.getMetadataMap()).isEqualTo(Map.of("call", "7"));
        assertThat(taken.getBuild()).isEqualTo(Build.id());
        assertThat(taken.getModelsMap()).containsOnlyKeys("talker", "codec2wav");
        assertThat(taken.hasVoicedMs()).isFalse();
    }

    @Test
    void aChatIsKnownByItsIdAndMetadata() throws Exception {
        String chat = Client.chat("Hi.", "'modalities':['text','audio'], 'metadata':{'call':'8'},");
        JsonNode reply = Client.json(post(Client.CHAT, chat, "always"));

        SpokenTurn turn = rig.spokenTurn(reply.path("id").stringValue()).getFirst();
        assertThat(turn.getMetadataMap()).isEqualTo(Map.of("call", "8"));
        assertThat(turn.getModelsOrThrow("thinker").getModel()).isEqualTo("scripted-thinker");
    }

    @Test
    void aLiveResponseIsKnownByItsIdItsConversationAndItsMetadata() throws Exception {
        try (LiveClient live = new LiveClient(client, "", handshake -> handshake.header(SCORE, "always"))) {
            live.send("response.create", "'response':{'metadata':{'call':'9'},'antiphon':{'say':'Hello.'}}");
            JsonNode response = live.done();

            SpokenTurn turn = rig.spokenTurn(response.path("id").stringValue()).getFirst();
            assertThat(turn.getConversationId())
                    .isEqualTo(response.path("conversation_id").stringValue());
            assertThat(turn.getMetadataMap()).isEqualTo(Map.of("call", "9"));
        }
    }

    @Test
    void eachUtteranceOfASpeechSocketHasTheMetadataThatItBeganWith() throws Exception {
        try (SpeechClient socket = new SpeechClient(client, SCORE, "always")) {
            for (String line : new String[] {"first", "second"}) {
                socket.send("{'type':'speech.configure','metadata':{'line':'" + line + "'}}");
                socket.say("The " + line + ".");
                socket.command("end");
            }
            for (String line : new String[] {"first", "second"}) {
                assertThat(rig.spokenTurn(turn -> line.equals(turn.getMetadataOrDefault("line", "")))
                                .getFirst()
                                .getText())
                        .isEqualTo("The " + line + ".");
            }
        }
    }

    @Test
    void aWishThatCannotBeMetIsRefusedByName() throws Exception {
        assertError(post(Client.SPEECH, SPEECH, "never"), 400, "invalid_value", SCORE);
        assertError(
                client.post(Client.CHAT, Client.chat("Hi.", "'metadata':{'call':7},")),
                400,
                "invalid_value",
                "metadata.call");
        assertError(
                client.post(Client.SPEECH, SPEECH.replace("call", "c".repeat(65))), 400, "invalid_value", "metadata");
        assertError(
                client.transcribe(Client.recording(), "audio/wav", Map.of("model", "scorer", "response_format", "srt")),
                400,
                "unsupported_parameter",
                "response_format");
    }

    private static HttpResponse<byte[]> post(String path, String json, String wish) throws Exception {
        return client.send(client.posting(path, json).header(SCORE, wish), BodyHandlers.ofByteArray());
    }

    private static String turnId(HttpResponse<byte[]> response) {
        return response.headers().firstValue("X-Antiphon-Turn-Id").orElseThrow();
    }
}
