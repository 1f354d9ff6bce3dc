package dev.antiphon.cli.drill;

import static dev.antiphon.stage.Service.ASR_SCORER;
import static dev.antiphon.stage.Service.CODEC2WAV;
import static dev.antiphon.stage.Service.TALKER;
import static dev.antiphon.stage.Service.THINKER;

import dev.antiphon.eval.client.Connection;
import dev.antiphon.stage.Service;
import dev.antiphon.testing.Fixtures;
import dev.antiphon.testing.Wait;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/** Kafka, a gateway and two replicas of each stage with the smallest real models, each in a process of its own. */
final class Cluster {
    static final List<Service> STAGES = List.of(ASR_SCORER, THINKER, TALKER, CODEC2WAV);

    /** The turns that may wait at each replica. The long form has the default. */
    static final int MAX_WAITING = Drill.size("max-waiting", 2, 8);

    private static Cluster shared;

    final Node kafka;
    final Node gateway;
    final Connection api;
    final Client client;

    private final Path folder;
    private final List<Node> nodes = new ArrayList<>();

    private Cluster() throws IOException {
        Fixtures.require(Files.isDirectory(Path.of("/proc/self/fd")), "the drills need Linux");
        folder = Files.createTempDirectory("antiphon-drill");
        kafka = new Node("kafka", folder);
        nodes.add(kafka);
        for (int replica = 0; replica < 2; replica++) {
            stage(ASR_SCORER).set("asr.model", "openai/whisper-tiny");
            stage(THINKER)
                    .set("thinker.model", "HuggingFaceTB/SmolLM2-135M-Instruct")
                    .set("thinker.cache-tokens", 2048);
            stage(TALKER);
            stage(CODEC2WAV);
        }
        gateway = new Node("gateway", folder)
                .set("kafka.address", kafka.address())
                .set("gateway.vad", "adaptive")
                .set("gateway.asrs", addresses(ASR_SCORER))
                .set("gateway.thinkers", addresses(THINKER))
                .set("gateway.talkers", addresses(TALKER))
                .set("gateway.codec2wavs", addresses(CODEC2WAV))
                .set("gateway.score-rate", 0.1)
                .set("gateway.socket-grace", Drill.size("socket-grace-seconds", 1, 5) + "s");
        int heartbeatMs = Drill.size("heartbeat-ms", 3000, 0);
        if (heartbeatMs > 0) {
            gateway.set("gateway.heartbeat-timeout", heartbeatMs + "ms");
        }
        nodes.add(gateway);
        api = new Connection(URI.create("http://" + gateway.address()), null);
        client = new Client(api.url());
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            Node.exiting = true;
            stop();
            FileSystemUtils.deleteRecursively(folder.toFile());
        }));
    }

    /** The one that all drills share. What is not running is not started. */
    static synchronized Cluster shared() throws IOException {
        if (shared == null) {
            shared = new Cluster();
        }
        return shared;
    }

    /** The same, with every process running and ready. */
    static Cluster whole() throws Exception {
        shared().heal();
        return shared();
    }

    /** Starts what is not running, and waits until the gateway can reach it. */
    void heal() throws Exception {
        Node.startAll(nodes);
        awaitIdle();
    }

    void stop() {
        nodes.forEach(Node::close);
    }

    List<Node> nodes() {
        return List.copyOf(nodes);
    }

    /** Those that are running. */
    List<Node> replicas(Service stage) {
        return nodes.stream()
                .filter(node -> node.role.equals(stage.label()) && node.isAlive())
                .toList();
    }

    Duration cpuTime(Service stage) {
        return replicas(stage).stream().map(Node::cpuTime).reduce(Duration.ZERO, Duration::plus);
    }

    Path folder() {
        return folder;
    }

    /** Until the gateway has Kafka and every running replica, and none of them has work. */
    void awaitIdle() throws Exception {
        Wait.until("all is ready and idle", () -> {
            JsonNode status = api.status();
            return status.path("ready").asBoolean()
                    && status.at("/counters/turns_running").asLong() == 0
                    && STAGES.stream()
                            .flatMap(stage -> replicas(stage).stream())
                            .allMatch(node ->
                                    counter(status, node, "calls_active").equals(Optional.of(0L)));
        });
    }

    void awaitReady(Node replica) throws Exception {
        replica.awaitListening();
        Wait.until(
                replica + " is ready",
                () -> counter(api.status(), replica, "calls_active").isPresent());
    }

    /** Waits for a replica of the stage to hold a call. */
    Node serving(Service stage) throws Exception {
        AtomicReference<Node> found = new AtomicReference<>();
        Wait.until("a " + stage.label() + " holds a call", () -> {
            JsonNode status = api.status();
            replicas(stage).stream()
                    .filter(node -> counter(status, node, "calls_active").orElse(0L) > 0)
                    .forEach(found::set);
            return found.get() != null;
        });
        return found.get();
    }

    /** How many spoken replies are served at once, by the narrowest stage's own measure. */
    int capacity() {
        JsonNode stages = api.status().path("stages");
        return Stream.of(THINKER, TALKER, CODEC2WAV)
                .mapToInt(stage -> stages.path(stage.label())
                        .path("replicas")
                        .valueStream()
                        .mapToInt(replica ->
                                replica.required("load").required("capacity").asInt())
                        .sum())
                .min()
                .orElseThrow();
    }

    /** Of a replica that is ready. */
    long counter(Node replica, String name) {
        return counter(api.status(), replica, name).orElseThrow(() -> new AssertionError(replica + " has no " + name));
    }

    /** Of the gateway. */
    long counter(String name) {
        return api.status().required("counters").required(name).asLong();
    }

    /** How often the gateway has moved a turn to another replica of the stage. It asks no replica. */
    long failovers(Service stage) throws Exception {
        return client.get("/metrics")
                .lines()
                .filter(line -> line.startsWith("antiphon_failovers_total{")
                        && line.matches(".*stage=\"" + stage.label() + "\".*"))
                .mapToLong(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }

    private static Optional<Long> counter(JsonNode status, Node node, String name) {
        return status.path("stages")
                .path(node.role)
                .path("replicas")
                .valueStream()
                .filter(replica -> replica.path("address").asString().equals(node.address())
                        && replica.path("ready").asBoolean())
                .map(replica -> replica.required("counters").required(name).asLong())
                .findFirst();
    }

    private Node stage(Service stage) {
        // Eight pools share the machine, and each would take it for its own.
        double cores = Runtime.getRuntime().availableProcessors() / 8.0;
        int threads = (int) Math.max(1, cores);
        nodes.add(new Node(stage.label(), folder)
                .set("kafka.address", kafka.address())
                .set("device", "cpu")
                .set("threads", threads)
                .set("admission.share", Math.min(0.6, cores / threads))
                .set("admission.max-waiting", MAX_WAITING));
        return nodes.getLast();
    }

    private String addresses(Service stage) {
        return nodes.stream()
                .filter(node -> node.role.equals(stage.label()))
                .map(Node::address)
                .collect(Collectors.joining(","));
    }
}
