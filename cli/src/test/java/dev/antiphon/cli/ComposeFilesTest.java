package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.utils.internals.AppInfoParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** What the compose files and the Dockerfile say beyond what {@link ComposeTest} runs. */
class ComposeFilesTest {
    private static final List<String> STAGES = List.of("thinker", "talker", "codec2wav", "asr-scorer");
    private static final Map<String, String> KEY = Map.of("ANTIPHON_GATEWAY_API_KEY", "a key for the test");

    @TempDir
    Path folder;

    @Test
    void onlyTheGatewayIsPublishedAndBeyondLoopbackOnlyWithAKey() throws Exception {
        assertThat(published(Compose.services(folder, Map.of()))).containsExactly("gateway 127.0.0.1:8080");
        assertThat(Compose.config(folder, Map.of(), "public").err()).contains("needs a key");

        JsonNode services = Compose.services(folder, KEY, "public");
        assertThat(published(services)).containsExactly("gateway :8080");
        assertThat(Compose.environment(services.path("gateway")))
                .containsAllEntriesOf(KEY)
                .containsEntry("ANTIPHON_GATEWAY_NO_AUTH", "false");
    }

    @Test
    void everyVariableIsASetting() throws Exception {
        List<String> variables =
                new ArrayList<>(Dockerfile.target("gpu").environment().keySet());
        for (JsonNode service : Compose.services(folder, KEY, "gpu", "qwen-tts", "monitoring", "public")) {
            variables.addAll(service.path("environment").propertyNames());
        }
        variables.add("ANTIPHON_ASR_SCORER_MODEL");

        assertThat(variables).filteredOn(KnownSettings::isMistaken).containsExactly("ANTIPHON_ASR_SCORER_MODEL");
    }

    @Test
    void servicesWaitForPullAndThenOnlyReadItsVolume() throws Exception {
        JsonNode services = Compose.services(folder, Map.of());
        for (String name : List.of("gateway", "thinker", "talker", "codec2wav", "asr-scorer")) {
            JsonNode service = services.path(name);
            assertThat(service.at("/depends_on/pull/condition").asString()).isEqualTo("service_completed_successfully");
            assertThat(service.at("/volumes/0/source")).isEqualTo(services.at("/pull/volumes/0/source"));
            assertThat(service.at("/volumes/0/read_only").asBoolean()).isTrue();
            assertThat(service.path("image")).isEqualTo(services.at("/pull/image"));
            assertThat(Compose.environment(service)).containsEntry("HF_HUB_OFFLINE", "1");
        }
    }

    @Test
    void theBrokersImageIsOfTheVersionThatTheTestsRun() throws Exception {
        assertThat(Compose.services(folder, Map.of()).at("/kafka/image").asString())
                .isEqualTo("apache/kafka:" + AppInfoParser.getVersion());
    }

    @Test
    void theGpuOverrideLeavesTheTalkerPiperAndOnTheCpu() throws Exception {
        JsonNode services = Compose.services(folder, Map.of(), "gpu");
        for (String name : STAGES) {
            JsonNode stage = services.path(name);
            boolean accelerated = !name.equals("talker");
            assertThat(stage.path("image")).isEqualTo(services.at("/pull/image"));
            assertThat(stage.at("/deploy/resources/reservations/devices")).hasSize(accelerated ? 1 : 0);
            assertThat(Compose.environment(stage))
                    .containsEntry("ANTIPHON_DEVICE", accelerated ? "cuda" : "cpu")
                    .doesNotContainKey("ANTIPHON_TALKER_MODEL");
        }
    }

    @Test
    void withQwenTtsEachStageHasAGpuAndTheImageWithItsLibraries() throws Exception {
        JsonNode services = Compose.services(folder, Map.of(), "gpu", "qwen-tts");
        for (String name : List.of("pull", "talker", "codec2wav")) {
            assertThat(Compose.environment(services.path(name)).get("ANTIPHON_TALKER_MODEL"))
                    .startsWith("Qwen/Qwen3-TTS");
        }
        for (String name : STAGES) {
            JsonNode stage = services.path(name);
            assertThat(stage.path("image")).isEqualTo(services.at("/pull/image"));
            assertThat(Compose.strings(stage.at("/deploy/resources/reservations/devices/0/capabilities")))
                    .containsExactly("gpu");
            assertThat(Compose.environment(stage)).containsEntry("ANTIPHON_DEVICE", "cuda");
        }
        Dockerfile image = Dockerfile.target(services.at("/pull/build/target").asString());
        assertThat(image.argumentsOf("COPY"))
                .contains("--from=cuda /cuda " + image.environment().get("ANTIPHON_CUDA_LIBS"));
    }

    @Test
    void monitoringMountsFilesThatExistAndScrapesEveryService() throws Exception {
        JsonNode services = Compose.services(folder, Map.of(), "monitoring");
        assertThat(published(services)).containsExactly("gateway 127.0.0.1:8080", "grafana 127.0.0.1:3000");
        assertThat(services.findParents("bind"))
                .hasSize(3)
                .allSatisfy(mount ->
                        assertThat(Path.of(mount.path("source").asString())).exists());
        assertThat(Path.of(services.at("/prometheus/volumes/0/source").asString(), "prometheus.yml"))
                .content()
                .contains(STAGES)
                .contains("gateway", "9090");
    }

    @Test
    void noImageRunsAsRoot() throws Exception {
        for (String target : List.of("cpu", "gpu")) {
            assertThat(Dockerfile.target(target).argumentsOf("USER")).containsExactly("10001:10001");
        }
    }

    private static List<String> published(JsonNode services) {
        List<String> ports = new ArrayList<>();
        services.forEachEntry((name, service) -> service.path("ports")
                .forEach(port -> ports.add(name + " " + port.path("host_ip").asString("") + ":"
                        + port.path("published").asString())));
        return ports;
    }
}
