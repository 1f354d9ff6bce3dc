package dev.antiphon.gateway.api;

import dev.antiphon.gateway.grpc.GrpcStages;
import dev.antiphon.gateway.grpc.Guard;
import dev.antiphon.gateway.grpc.Replica;
import dev.antiphon.gateway.grpc.Replicas;
import dev.antiphon.gateway.listening.VoiceDetectors;
import dev.antiphon.stage.Build;
import dev.antiphon.stage.Service;
import dev.antiphon.stage.kafka.Kafka;
import dev.antiphon.v1.ScorerDescription;
import dev.antiphon.v1.StageDescription;
import dev.antiphon.v1.StageLoad;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What operators and the command line ask. */
@Controller
final class StatusController {
    /** Read at the start, since the launcher's next build replaces its file. */
    private final String build = Build.id();

    private final GrpcStages stages;
    private final KafkaStatus kafka;
    private final TurnMetrics metrics;
    private final RealtimeMetrics realtime;
    private final VoiceDetectors detectors;
    private final DrainFilter drain;

    StatusController(
            GrpcStages stages,
            Kafka kafka,
            TurnMetrics metrics,
            RealtimeMetrics realtime,
            VoiceDetectors detectors,
            DrainFilter drain) {
        this.drain = drain;
        this.realtime = realtime;
        this.stages = stages;
        this.kafka = new KafkaStatus(kafka, stages);
        this.metrics = metrics;
        this.detectors = detectors;
    }

    /** Anybody may ask, so it answers from what is already known, and names no address. */
    @GetMapping("/health")
    void health(HttpServletResponse response) throws IOException {
        List<String> missing = missing();
        ObjectNode body = Json.object().put("ready", missing.isEmpty());
        missing.forEach(body.putArray("waiting_for")::add);
        kafka.addProblems(body);
        response.setStatus(missing.isEmpty() ? HttpServletResponse.SC_OK : HttpServletResponse.SC_SERVICE_UNAVAILABLE);
        Json.write(body, response);
    }

    @GetMapping("/v1/status")
    void status(HttpServletResponse response) throws IOException {
        stages.refresh();
        ObjectNode body = Json.object()
                .put("ready", missing().isEmpty())
                .put("build", build)
                .put("commit", Build.commit());
        stages.codecMismatch().ifPresent(problem -> body.put("problem", problem));
        ObjectNode byStage = body.putObject("stages");
        for (Replicas stage : stages.replicas()) {
            ArrayNode replicas = byStage.putObject(stage.service().label())
                    .put("ready", stage.isUp())
                    .putArray("replicas");
            stage.all().forEach(replica -> describe(replica, replicas.addObject()));
        }
        kafka.describe(body.putObject("kafka"));
        VoiceDetectors.Choice vad = detectors.choice();
        body.putObject("vad").put("detector", vad.detector()).put("detail", vad.detail());
        ObjectNode counters = body.putObject("counters");
        metrics.counters().forEach(counters::put);
        realtime.counters().forEach(counters::put);
        Json.write(body, response);
    }

    private List<String> missing() {
        if (drain.isDraining()) {
            return List.of(Service.GATEWAY.label());
        }
        return Stream.concat(
                        stages.replicas().stream()
                                .filter(stage -> !stage.isUp()
                                        || (stage.service() == Service.CODEC2WAV
                                                && stages.codecMismatch().isPresent()))
                                .map(stage -> stage.service().label()),
                        kafka.isReady() ? Stream.empty() : Stream.of("kafka"))
                .toList();
    }

    private static void describe(Replica replica, ObjectNode into) {
        Replica.Health health = replica.health();
        StageDescription description = health.description();
        into.put("address", replica.address()).put("ready", description != null);
        Guard guard = replica.guard();
        into.putObject("breaker").put("state", guard.breaker()).put("faults", guard.faults());
        into.putObject("bulkhead").put("streams", guard.streams()).put("max_streams", guard.maxStreams());
        if (description == null) {
            into.put("problem", health.problem());
        } else {
            into.put("model", description.getModel())
                    .put("revision", description.getRevision())
                    .put("device", description.getDevice())
                    .put("build", description.getBuild())
                    .put("hardware", description.getHardware())
                    .put("weights_pending", description.getWeightsPending());
            StageLoad load = description.getLoad();
            into.putObject("load")
                    .put("calls", load.getCalls())
                    .put("capacity", load.getCapacity())
                    .put("waiting", load.getWaiting())
                    .put("ratio", load.getRatio())
                    .put("full", load.getFull());
            if (!description.getKafkaProblem().isEmpty()) {
                into.put("kafka_problem", description.getKafkaProblem());
            }
            putSorted(description.getWeightsMap(), into.putObject("weights"));
            putSorted(description.getSettingsMap(), into.putObject("settings"));
            if (description.hasScorer()) {
                ScorerDescription scorer = description.getScorer();
                ObjectNode about =
                        into.putObject("scorer").put("model", scorer.getModel()).put("revision", scorer.getRevision());
                putSorted(scorer.getWeightsMap(), about.putObject("weights"));
            }
            new TreeMap<>(description.getCountersMap()).forEach(into.putObject("counters")::put);
        }
    }

    private static void putSorted(Map<String, String> entries, ObjectNode into) {
        new TreeMap<>(entries).forEach(into::put);
    }
}
