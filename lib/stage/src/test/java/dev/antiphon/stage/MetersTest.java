package dev.antiphon.stage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.cpu.CpuDevice;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MetersTest {
    @Test
    void aStagesCountersRiseAndItsLevelsAreGauges() {
        Map<String, Long> counters = new HashMap<>(Map.of(
                "graph_replays",
                3L,
                "memory_kv_bytes",
                64L,
                "kv_pages_total",
                10L,
                "kv_pages_free",
                5L,
                "kv_pages_cached",
                1L));
        var registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        StageSeries series = new StageSeries(() -> counters);
        series.showIn(registry);
        counters.put("kv_pages_free", 2L);

        assertThat(registry.scrape().lines())
                .contains(
                        "# TYPE antiphon_stage_graph_replays_total counter",
                        "antiphon_stage_graph_replays_total 3.0",
                        "# TYPE antiphon_stage_memory_kv_bytes gauge",
                        "# TYPE antiphon_stage_kv_pages gauge",
                        "antiphon_stage_kv_pages 10.0",
                        "antiphon_stage_kv_pages_used 7.0");
    }

    @Test
    void servicesInOneProcessShareEachFamilyOfSeries() {
        try (Compute compute = new Compute(new ComputePool(1), new CpuDevice());
                RunningService talker = start(Service.TALKER, compute);
                RunningService thinker = start(Service.THINKER, compute);
                RunningService codec2wav = start(Service.CODEC2WAV, compute)) {
            Meters.show(thinker, talker);
            Meters.show(codec2wav, talker);

            assertThat(talker.bean(PrometheusMeterRegistry.class).scrape().lines())
                    .containsOnlyOnce(
                            "# TYPE antiphon_calls_active gauge",
                            "# TYPE antiphon_call_first_output_seconds histogram",
                            "antiphon_calls_active{service=\"talker\"} 0.0",
                            "antiphon_calls_active{service=\"thinker\"} 0.0",
                            "antiphon_call_first_output_seconds_count{service=\"codec2wav\"} 0");
        }
    }

    private static RunningService start(Service service, Compute compute) {
        return service.start(EchoApplication.class, Map.of(service.prefix() + ".port", "0"), compute);
    }
}
