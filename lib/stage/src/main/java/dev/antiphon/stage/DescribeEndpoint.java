package dev.antiphon.stage;

import dev.antiphon.stage.grpc.Calls;
import dev.antiphon.v1.DescribeRequest;
import dev.antiphon.v1.StageDescription;
import dev.antiphon.v1.StageGrpc;
import io.grpc.stub.StreamObserver;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Optional;

/** Tells the gateway, and Prometheus, what a stage runs and has done. */
final class DescribeEndpoint extends StageGrpc.StageImplBase {
    private final Service service;
    private final Description description;
    private final Optional<Standing> standing;
    private final Calls calls;

    DescribeEndpoint(
            Service service, Description description, Optional<Standing> standing, Calls calls, MeterRegistry meters) {
        this.service = service;
        this.description = description;
        this.standing = standing;
        this.calls = calls;
        for (String name : description.counters().get().keySet()) {
            Gauge.builder(
                            "antiphon.stage." + name,
                            () -> description.counters().get().getOrDefault(name, 0L))
                    .register(meters);
        }
    }

    @Override
    public void describe(DescribeRequest request, StreamObserver<StageDescription> reply) {
        // The stage's counters may wait for a lock, which the transport's thread must not.
        Thread.startVirtualThread(() -> {
            StageDescription.Builder answer = StageDescription.newBuilder()
                    .setStage(service.label())
                    .setModel(description.model())
                    .setRevision(description.revision())
                    .setDevice(description.device())
                    .addAllVoices(description.voices())
                    .putAllCounters(calls.counters())
                    .putAllCounters(description.counters().get());
            standing.ifPresent(now -> answer.setModel(now.model())
                    .setProblem(now.problem().orElse(""))
                    .setDeclinesEarlyReplies(now.declinesEarlyReplies()));
            reply.onNext(answer.build());
            reply.onCompleted();
        });
    }
}
