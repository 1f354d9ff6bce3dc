package dev.antiphon.stage;

import dev.antiphon.stage.kafka.Kafka;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.model.registry.MultiCollector;
import java.time.Duration;
import java.util.stream.LongStream;

/** What the series of all services have in common. docs/monitoring.md lists them. */
public final class Meters {
    private Meters() {}

    /** A histogram of waits. All have the same buckets, so that they can be compared. */
    public static Timer latency(String name, String help, MeterRegistry meters) {
        return Timer.builder(name)
                .description(help)
                .serviceLevelObjectives(
                        LongStream.of(5, 10, 25, 50, 100, 150, 200, 300, 400, 600, 800, 1200, 1600, 3200, 6400, 12800)
                                .mapToObj(Duration::ofMillis)
                                .toArray(Duration[]::new))
                .register(meters);
    }

    /** For a service that needs Kafka. */
    public static void watch(Kafka kafka, MeterRegistry meters) {
        Gauge.builder("antiphon.kafka.ready", () -> kafka.isReady() ? 1 : 0).register(meters);
    }

    /** Adds a stage's series to the {@code /metrics} of a service in the same process. */
    public static void show(RunningService stage, RunningService in) {
        MultiCollector series = stage.bean(PrometheusMeterRegistry.class).getPrometheusRegistry()::scrape;
        in.bean(PrometheusMeterRegistry.class).getPrometheusRegistry().register(series);
    }
}
