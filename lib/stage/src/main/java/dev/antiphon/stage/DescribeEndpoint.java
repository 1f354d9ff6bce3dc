package dev.antiphon.stage;

import dev.antiphon.stage.grpc.Calls;
import dev.antiphon.stage.kafka.Kafka;
import dev.antiphon.v1.DescribeRequest;
import dev.antiphon.v1.StageDescription;
import dev.antiphon.v1.StageGrpc;
import io.grpc.stub.StreamObserver;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells the gateway, and Prometheus, what a stage runs and has done. */
final class DescribeEndpoint extends StageGrpc.StageImplBase {
    /** Every stage has these, so that a reader can tell work that did not happen from a stage that does not say. */
    private static final Map<String, Long> NO_EVIDENCE = Map.of("graph_replays", 0L, "vector_kernel_calls", 0L);

    private final Description description;
    private final StageSeries series = new StageSeries(this::counters);
    private final StageDescription fixed;
    private final WeightHashes weights;
    private final @Nullable WeightHashes scorerWeights;
    private final Optional<Standing> standing;
    private final Calls calls;
    private final Kafka kafka;

    DescribeEndpoint(
            Service service,
            Description description,
            Optional<Standing> standing,
            Calls calls,
            Kafka kafka,
            MeterRegistry meters) {
        this.description = description;
        this.standing = standing;
        this.calls = calls;
        this.kafka = kafka;
        fixed = fixed(service, description);
        weights = new WeightHashes(description.model());
        scorerWeights = description.scorer() == null ? null : new WeightHashes(description.scorer());
        series.showIn(meters);
    }

    @Override
    public void describe(DescribeRequest request, StreamObserver<StageDescription> reply) {
        // The stage's counters may wait for a lock, which the transport's thread must not.
        Thread.startVirtualThread(() -> {
            StageDescription.Builder answer =
                    fixed.toBuilder().putAllCounters(calls.counters()).putAllCounters(counters());
            addWeights(answer.setLoad(calls.load()));
            kafka.problem().ifPresent(problem -> answer.setKafkaProblem(problem.summary()));
            standing.ifPresent(now -> answer.setModel(now.model())
                    .setProblem(now.problem().orElse(""))
                    .setDeclinesEarlyReplies(now.declinesEarlyReplies()));
            reply.onNext(answer.build());
            reply.onCompleted();
        });
    }

    private Map<String, Long> counters() {
        Map<String, Long> counters = new HashMap<>(NO_EVIDENCE);
        counters.putAll(description.counters().get());
        return counters;
    }

    private void addWeights(StageDescription.Builder answer) {
        WeightHashes.Snapshot own = weights.now();
        answer.putAllWeights(own.known()).setWeightsPending(own.pending());
        if (scorerWeights != null) {
            WeightHashes.Snapshot scorer = scorerWeights.now();
            answer.getScorerBuilder().putAllWeights(scorer.known());
            answer.setWeightsPending(own.pending() || scorer.pending());
        }
    }

    private static StageDescription fixed(Service service, Description description) {
        StageDescription.Builder fixed = StageDescription.newBuilder()
                .setStage(service.label())
                .setBuild(Build.id())
                .setModel(description.model().name())
                .setRevision(description.model().revision())
                .setDevice(description.platform().device())
                .setHardware(description.platform().hardware())
                .putAllSettings(description.platform().settings())
                .setSees(description.sees())
                .addAllVoices(description.voices());
        Description.Model scorer = description.scorer();
        if (scorer != null) {
            fixed.getScorerBuilder().setModel(scorer.name()).setRevision(scorer.revision());
        }
        return fixed.build();
    }
}
