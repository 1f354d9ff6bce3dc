package dev.antiphon.cli;

import static dev.antiphon.cli.Manifests.containerOf;
import static dev.antiphon.cli.Manifests.nameOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.cli.NetworkPolicies.Peer;
import dev.antiphon.testing.Fixtures;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import tools.jackson.databind.JsonNode;

/** No pod runs here. The manifests are held to a real API server, and to the compose file, whose processes do run. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "the API server is built for Linux alone")
class KubernetesTest {
    private static final List<String> STAGES = List.of("asr-scorer", "codec2wav", "talker", "thinker");
    private static final List<String> SERVICES = List.of("asr-scorer", "codec2wav", "gateway", "talker", "thinker");

    @TempDir
    static Path folder;

    private static Manifests cpu;
    private static Manifests gpu;
    private static Manifests singleGpu;
    private static Manifests qwenTts;
    private static List<Manifests> layouts;

    @BeforeAll
    static void build() throws Exception {
        cpu = Manifests.ofOverlay(folder, "cpu");
        gpu = Manifests.ofOverlay(folder, "gpu");
        singleGpu = Manifests.ofOverlay(folder, "single-gpu");
        qwenTts = Manifests.ofComponents(folder, "kafka", "gpu", "qwen-tts");
        layouts = List.of(
                cpu, gpu, singleGpu, qwenTts, Manifests.ofComponents(folder, "own-kafka", "mutual-tls", "gateway-tls"));
    }

    @Test
    void anApiServerTakesEveryLayoutWithoutAWarning() throws Exception {
        try (KubernetesApi api = new KubernetesApi(folder)) {
            api.awaitReady();
            api.apply(Files.readString(Fixtures.root().resolve("deploy/kubernetes/base/namespace.yaml")), false)
                    .output();
            for (Manifests layout : layouts) {
                assertThat(api.apply(layout.yaml(), true).output())
                        .hasLineCount(layout.objects().size());
            }

            String spoilt = cpu.yaml()
                    .replace("minReadySeconds", "minReadySecs")
                    .replace("allowPrivilegeEscalation: false", "allowPrivilegeEscalation: true");
            assertThat(api.apply(spoilt, true).err()).contains("minReadySecs", "would violate PodSecurity");
        }
    }

    @Test
    void podsHaveTheCommandsAndVariablesOfTheComposeFile() throws Exception {
        JsonNode compose = Compose.services(folder, Map.of());
        for (JsonNode workload : cpu.all("Deployment", "StatefulSet")) {
            JsonNode service = compose.path(nameOf(workload));
            Map<String, String> expected = Compose.environment(service);
            Map<String, String> actual = cpu.environment(containerOf(workload));
            expected.remove("ANTIPHON_GATEWAY_NO_AUTH");
            actual.keySet().removeAll(List.of("ANTIPHON_GATEWAY_KEY_FILE", "ANTIPHON_DEVICE"));

            assertThat(actual).isEqualTo(expected);
            assertThat(Compose.strings(containerOf(workload).path("args")))
                    .isEqualTo(Compose.strings(service.path("command")));
        }
        assertThat(containerOf(cpu.one("StatefulSet", "kafka")).path("image")).isEqualTo(compose.at("/kafka/image"));
        JsonNode gateway = cpu.one("Deployment", "gateway");
        assertThat(cpu.environment(containerOf(gateway))).containsKey("ANTIPHON_GATEWAY_KEY_FILE");
        assertThat(gateway.findValuesAsString("secretName")).containsExactly("api-keys");
    }

    @ParameterizedTest
    @FieldSource("layouts")
    void everyNameLeadsWhereItShould(Manifests layout) {
        for (String name : SERVICES) {
            JsonNode container = containerOf(layout.one("Deployment", name));
            JsonNode service = layout.one("Service", name).path("spec");
            int port = Integer.parseInt(Compose.strings(container.path("args")).getLast());
            assertThat(layout.selectedBy(service.path("selector"))).containsExactly(name);
            assertThat(service.at("/ports/0/port").asInt()).isEqualTo(port);
            assertThat(service.path("clusterIP").asString("").equals("None")).isEqualTo(STAGES.contains(name));
            assertThat(layout.selectedBy(layout.one("PodDisruptionBudget", name).at("/spec/selector/matchLabels")))
                    .containsExactly(name);

            for (String probe : List.of("startupProbe", "livenessProbe", "readinessProbe")) {
                JsonNode get = container.path(probe).path("httpGet");
                assertThat(get.path("path").asString()).isIn("/actuator/health/liveness", "/actuator/health/readiness");
                assertThat(container.path("ports"))
                        .contains(Json.object().put("containerPort", 9090).set("name", get.path("port")));
            }
            assertThat(layout.environment(container).keySet()).noneMatch(KnownSettings::isMistaken);
            List<String> mounts = container.path("volumeMounts").findValuesAsString("mountPath");
            assertThat(layout.environment(container).values())
                    .filteredOn(value -> value.startsWith("/"))
                    .allMatch(file -> mounts.stream().anyMatch(Path.of(file)::startsWith));
        }
    }

    @ParameterizedTest
    @FieldSource("layouts")
    void onlyPullWritesTheModels(Manifests layout) throws Exception {
        String store = Dockerfile.target("cpu").environment().get("HF_HUB_CACHE");
        for (JsonNode workload : layout.all("Deployment", "Job")) {
            assertThat(workload.findParents("mountPath"))
                    .filteredOn(mount -> mount.path("mountPath").asString().equals(store))
                    .isNotEmpty()
                    .allMatch(mount -> mount.path("readOnly").asBoolean(false)
                            != nameOf(workload).equals("pull"));
            layout.one("PersistentVolumeClaim", workload.findValue("claimName").asString());
        }
    }

    @Test
    void eachStageThatUsesAGpuAsksForOneAndEachServiceHasAnAutoscaler() {
        for (String name : SERVICES) {
            for (Manifests layout : List.of(cpu, gpu, singleGpu, qwenTts)) {
                JsonNode container = containerOf(layout.one("Deployment", name));
                boolean piper = !layout.equals(qwenTts);
                boolean accelerated = !layout.equals(cpu) && STAGES.contains(name) && !(piper && name.equals("talker"));
                assertThat(layout.environment(container).containsKey("ANTIPHON_TALKER_MODEL"))
                        .isEqualTo(!piper);
                assertThat(container.at("/resources/limits/nvidia.com~1gpu").asInt(0))
                        .isEqualTo(accelerated ? 1 : 0);
                assertThat(layout.environment(container))
                        .containsEntry("ANTIPHON_DEVICE", accelerated ? "cuda" : "cpu");
            }
            for (Manifests layout : List.of(cpu, gpu, qwenTts)) {
                assertThat(layout.one("HorizontalPodAutoscaler", name)
                                .at("/spec/scaleTargetRef/name")
                                .asString())
                        .isEqualTo(name);
            }
        }
        assertThat(singleGpu.all("HorizontalPodAutoscaler")).isEmpty();
    }

    @Test
    void autoscalersFollowSomethingThatRisesBeforeListenersAreRefused() {
        int admittedPercent = 60;
        double autoscalersTolerance = 1.1;
        for (String name : List.of("thinker", "talker", "codec2wav")) {
            JsonNode target = cpu.one("HorizontalPodAutoscaler", name).at("/spec/metrics/0/resource/target");
            assertThat(target.path("averageUtilization").asInt() * autoscalersTolerance)
                    .isLessThan(admittedPercent);
        }
        for (String name : STAGES) {
            JsonNode metrics = qwenTts.one("HorizontalPodAutoscaler", name).at("/spec/metrics");
            assertThat(metrics.findValuesAsString("name"))
                    .containsExactly(name.equals("thinker") ? "antiphon_calls_active" : "antiphon_load_ratio");
        }
    }

    @ParameterizedTest
    @FieldSource("layouts")
    void policiesAdmitTheNeededFlowsAndNoOthers(Manifests layout) {
        boolean ownKafka = layout.all("StatefulSet").isEmpty();
        Set<String> needed = new TreeSet<>(List.of("outside > gateway:8080", "prometheus > gateway:8080"));
        STAGES.forEach(stage -> needed.add("gateway > " + stage + ":50051"));
        SERVICES.forEach(service -> needed.add("prometheus > " + service + ":9090"));
        for (String client : List.of("gateway", "thinker", "talker", "asr-scorer")) {
            needed.add(client + (ownKafka ? " > outside:9092" : " > kafka:9092"));
        }
        needed.add("pull > outside:443");
        layout.workloads().forEach(workload -> needed.add(nameOf(workload) + " > outside:53"));

        assertThat(flows(layout)).containsExactlyElementsOf(needed);
    }

    /** Prometheus is tried only as a caller, since a rule for any address covers its namespace too. */
    private static Set<String> flows(Manifests layout) {
        NetworkPolicies policies = new NetworkPolicies("antiphon", layout.all("NetworkPolicy"));
        List<Peer> callees = new ArrayList<>(List.of(new Peer("outside", "", Json.object())));
        for (JsonNode workload : layout.workloads()) {
            callees.add(new Peer(nameOf(workload), "antiphon", workload.at("/spec/template/metadata/labels")));
        }
        List<Peer> callers = new ArrayList<>(callees);
        callers.add(new Peer("prometheus", "monitoring", Json.object()));

        Set<String> flows = new TreeSet<>();
        for (Peer from : callers) {
            for (Peer to : callees) {
                boolean ours =
                        from.namespace().equals("antiphon") || to.namespace().equals("antiphon");
                for (int port : List.of(22, 53, 80, 443, 8080, 9090, 9092, 50051)) {
                    if (ours && policies.allow(from, to, port)) {
                        flows.add(from.name() + " > " + to.name() + ":" + port);
                    }
                }
            }
        }
        return flows;
    }
}
