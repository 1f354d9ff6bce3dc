package dev.antiphon.gateway.grpc;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Each replica's series, for as long as the gateway knows it. */
public final class ReplicaMetrics {
    private final MeterRegistry meters;

    ReplicaMetrics(GrpcStages stages, MeterRegistry meters) {
        this.meters = meters;
        for (Replicas stage : stages.replicas()) {
            Map<Replica, List<Meter>> shown = new HashMap<>();
            stage.onChange(() -> update(stage, shown));
        }
    }

    private void update(Replicas stage, Map<Replica, List<Meter>> shown) {
        List<Replica> known = stage.all();
        for (Replica replica : List.copyOf(shown.keySet())) {
            if (!known.contains(replica)) {
                Objects.requireNonNull(shown.remove(replica)).forEach(meters::remove);
            }
        }
        for (Replica replica : known) {
            shown.computeIfAbsent(
                    replica,
                    _ -> show(replica, Tags.of("stage", stage.service().label(), "replica", replica.address())));
        }
    }

    private List<Meter> show(Replica replica, Tags tags) {
        Guard guard = replica.guard();
        List<Gauge.Builder<?>> gauges = new ArrayList<>(List.of(
                Gauge.builder("antiphon.replica.up", () -> replica.isUp() ? 1 : 0),
                Gauge.builder("antiphon.replica.streams", guard::streams),
                Gauge.builder("antiphon.replica.max.streams", guard::maxStreams)));
        for (String state : List.of("closed", "open", "half_open")) {
            gauges.add(Gauge.builder(
                            "antiphon.replica.breaker", () -> guard.breaker().equals(state) ? 1 : 0)
                    .tag("state", state));
        }
        List<Meter> shown = new ArrayList<>();
        gauges.forEach(gauge -> shown.add(gauge.tags(tags).register(meters)));
        shown.add(FunctionCounter.builder("antiphon.replica.faults", guard, Guard::faults)
                .tags(tags)
                .register(meters));
        shown.add(FunctionCounter.builder("antiphon.replica.refusals", guard, Guard::refusals)
                .tags(tags)
                .register(meters));
        return shown;
    }
}
