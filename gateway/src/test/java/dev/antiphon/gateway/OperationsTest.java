package dev.antiphon.gateway;

import static dev.antiphon.gateway.Client.CHAT;
import static dev.antiphon.gateway.Client.SPEECH;
import static dev.antiphon.gateway.Client.assertError;
import static dev.antiphon.gateway.Client.chat;
import static dev.antiphon.gateway.Client.json;
import static dev.antiphon.gateway.Client.recording;
import static dev.antiphon.gateway.Client.speech;
import static dev.antiphon.gateway.Client.tree;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.stage.Service;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import tools.jackson.databind.JsonNode;

@Timeout(120)
@ExtendWith(Rig.Shared.class)
class OperationsTest {
    private final Rig rig;

    OperationsTest(Rig rig) {
        this.rig = rig;
    }

    @Test
    void statusNamesEachReplicaAndWhereScoresGo() throws Exception {
        JsonNode status = json(rig.client.get("/v1/status"));

        assertThat(status.path("ready").booleanValue()).isTrue();
        assertThat(status.path("stages").propertyNames())
                .containsExactly("asr-scorer", "thinker", "talker", "codec2wav");
        JsonNode spare = status.at("/stages/talker/replicas/1");
        assertThat(spare.path("address").stringValue()).isEqualTo(rig.spareTalker.address());
        assertThat(spare.path("model").stringValue()).isEqualTo("scripted-talker");
        assertThat(spare.path("counters").propertyNames()).contains("calls_completed");
        assertThat(status.at("/kafka/scored_topic").stringValue()).isEqualTo("test.scored-turns");
        assertThat(status.at("/vad/detector").stringValue()).isEqualTo("adaptive");
    }

    @Test
    void metricsCountTurns() throws Exception {
        rig.client.post(SPEECH, speech("Hi", "pcm"));
        assertThat(rig.client.get("/metrics").body())
                .asString(UTF_8)
                .contains("antiphon_turns_total{ending=\"completed\",service=\"gateway\"} "
                        + rig.client.counter("turns_completed"))
                .contains("antiphon_first_audio_seconds_bucket");
    }

    @Test
    void anUnknownRouteOrMethodGetsAnErrorInOpenAisShape() throws Exception {
        assertError(rig.client.get("/v1/embeddings"), 404, "not_found", null);
        assertError(rig.client.get(CHAT), 405, "method_not_allowed", null);
    }

    @Test
    void aKeyGuardsEverythingButTheProbesAndThePage() throws Exception {
        try (Client client = rig.gateway(Map.of("antiphon.gateway.api-key", "s3cret"))) {
            Rig.await(() -> client.get("/health").statusCode() == 200);
            assertThat(client.get("/actuator/health/liveness").statusCode()).isEqualTo(200);
            assertThat(client.get("/").statusCode()).isEqualTo(200);
            assertThat(client.get("/talk/main.js").statusCode()).isEqualTo(200);
            for (String path : List.of("/v1/status", "/metrics", "/health/../v1/status", "/talk/../v1/status")) {
                assertError(client.get(path), 401, "invalid_api_key", null);
            }
            for (Map.Entry<String, Integer> key :
                    Map.of("s3cret", 200, "s3cre", 401, "s3cret2", 401).entrySet()) {
                var request = client.posting(CHAT, chat("Hi", "")).header("Authorization", "Bearer " + key.getKey());
                assertThat(client.send(request, BodyHandlers.discarding()).statusCode())
                        .isEqualTo(key.getValue());
            }
        }
    }

    @Test
    void withoutKafkaOnlySpeechIsRefusedAndADeadReplicaIsPassedOver() throws Exception {
        Rig.Replica dead = Rig.replica(Service.THINKER, rig.script::thinker);
        try (dead;
                ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Client client = rig.gateway(Map.of(
                        "antiphon.kafka.address", "127.0.0.1:" + silent.getLocalPort(),
                        "antiphon.gateway.thinkers", dead.address() + "," + rig.thinker.address()))) {
            assertThat(json(client.get("/v1/status"))
                            .at("/stages/thinker/replicas/0/ready")
                            .booleanValue())
                    .isTrue();
            dead.server().shutdownNow().awaitTermination();
            for (int i = 0; i < 8; i++) {
                assertThat(client.post(CHAT, chat("Hi", "")).statusCode()).isEqualTo(200);
            }
            assertThat(client.transcribe(recording(), "audio/wav", Map.of()).statusCode())
                    .isEqualTo(200);
            assertError(client.post(SPEECH, speech("Hi", "wav")), 503, "kafka_unavailable", null);
            assertError(client.post(CHAT, chat("Hi", "'modalities':['audio'],")), 503, "kafka_unavailable", null);
            assertThat(json(client.get("/health"))).isEqualTo(tree("{'ready':false,'waiting_for':['kafka']}"));
            assertThat(client.get("/actuator/health/readiness").statusCode()).isEqualTo(200);
        }
    }

    @Test
    void aBadAddressStopsTheStartWithOneLine() {
        assertThatThrownBy(() -> rig.gateway(Map.of("antiphon.gateway.talkers", "nowhere")))
                .hasMessage("gateway cannot start: the address of a talker must be HOST:PORT, but is 'nowhere'");
    }
}
