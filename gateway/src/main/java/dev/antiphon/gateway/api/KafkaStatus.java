package dev.antiphon.gateway.api;

import dev.antiphon.gateway.grpc.GrpcStages;
import dev.antiphon.gateway.grpc.Replicas;
import dev.antiphon.stage.Service;
import dev.antiphon.stage.kafka.Kafka;
import dev.antiphon.stage.kafka.Problem;
import dev.antiphon.stage.kafka.Topic;
import dev.antiphon.v1.StageDescription;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Kafka as the gateway and its stages find it. Each has a login and permissions of its own. */
record KafkaStatus(Kafka kafka, GrpcStages stages) {

    /** Whether text can cross to a talker. A scorer's trouble stops no speech. */
    boolean isReady() {
        return kafka.isReady()
                && stages.replicas().stream()
                        .filter(stage -> stage.service() != Service.ASR_SCORER)
                        .map(stage -> problemsOf(stage).toList())
                        .allMatch(problems -> problems.isEmpty() || problems.contains(""));
    }

    /** They name no address. Nothing is added to "waiting for Kafka" while it is simply away. */
    void addProblems(ObjectNode health) {
        Optional<Problem> own = kafka.problem().filter(Problem::needsOperator);
        List<String> all = Stream.concat(
                        own.stream().map(Problem::summary),
                        stages.replicas().stream().flatMap(KafkaStatus::problemsOf))
                .filter(problem -> !problem.isEmpty())
                .distinct()
                .toList();
        if (!all.isEmpty() && (kafka.isReady() || own.isPresent())) {
            all.forEach(health.putArray("problems")::add);
        }
    }

    void describe(ObjectNode into) {
        into.put("ready", isReady())
                .put("address", kafka.address())
                .put("scored_topic", kafka.topic(Topic.SCORED_TURNS))
                .put("publish_audio", kafka.publishesAudio());
        kafka.problem().ifPresent(problem -> into.put("problem", problem.toString()));
    }

    /** One for each replica that is up; empty if it has none. */
    private static Stream<String> problemsOf(Replicas stage) {
        return stage.all().stream()
                .flatMap(replica -> Stream.ofNullable(replica.health().description()))
                .map(StageDescription::getKafkaProblem);
    }
}
