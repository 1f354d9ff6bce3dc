package dev.antiphon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.testing.Fixtures;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;

/** The files of deploy/monitoring, against what the real services export. */
@Timeout(600)
class MonitoringTest {
    private static final Path FILES = Fixtures.root().resolve("deploy/monitoring");

    @Test
    void everyPanelAndRuleAsksForSeriesThatAreExported() throws IOException {
        JsonNode dashboard = Json.MAPPER.readTree(FILES.resolve("grafana/provisioning/dashboards/antiphon.json"));
        JsonNode rules = Json.MAPPER.valueToTree(new Yaml().load(Files.readString(FILES.resolve("alerts.yml"))));
        Scrape scrape = scrape();

        for (JsonNode file : List.of(dashboard, rules)) {
            List<String> queries = file.findValuesAsString("expr");
            assertThat(queries).isNotEmpty();
            assertThat(queries.stream().flatMap(query -> scrape.lacks(query).stream()))
                    .isEmpty();
        }
        assertThat(scrape.lacks("sum by (model) (rate(antiphon_turns_total{ending=\"lost\"}[5m])) / antiphon_gone"))
                .containsExactly("antiphon_turns_total{ending=\"lost\"}", "antiphon_gone", "model");
    }

    @Test
    void aSpokenTurnMovesTheSeriesOfEveryService() throws Exception {
        byte[] question =
                SharedServer.api().say("What is the capital of France?").wav();
        Scrape before = scrape();
        SharedServer.api().ask(question);

        List<String> moved = List.of(
                "antiphon_first_token_seconds_count",
                "antiphon_first_audio_seconds_sum",
                "antiphon_rtf_sum",
                "antiphon_underrun_seconds_count",
                "antiphon_audio_seconds_total",
                "antiphon_tokens_total{kind=\"generated\"}",
                "antiphon_call_first_output_seconds_sum{service=\"asr-scorer\"}",
                "antiphon_call_first_output_seconds_sum{service=\"thinker\"}",
                "antiphon_call_first_output_seconds_sum{service=\"talker\"}",
                "antiphon_call_first_output_seconds_sum{service=\"codec2wav\"}",
                "antiphon_stage_steps_total{service=\"thinker\"}",
                "antiphon_stage_step_sequences_total{service=\"thinker\"}",
                "antiphon_handoff_delay_seconds_count",
                "antiphon_score_wer_count",
                "antiphon_score_delay_seconds_sum");
        for (long start = System.nanoTime(); ; Thread.sleep(100)) {
            Scrape now = scrape();
            List<String> still = moved.stream()
                    .filter(series -> now.sum(series) <= before.sum(series))
                    .toList();
            if (still.isEmpty()) {
                assertThat(now.sum("process_resident_memory_bytes"))
                        .isGreaterThan(now.sum("jvm_memory_used_bytes{area=\"heap\"}"));
                assertThat(now.sum("antiphon_stage_kv_pages_used")).isLessThan(now.sum("antiphon_stage_kv_pages"));
                return;
            }
            assertThat(Duration.ofNanos(System.nanoTime() - start))
                    .as("the wait for %s", still)
                    .isLessThan(Duration.ofMinutes(3));
        }
    }

    @Test
    void promtoolTakesTheFilesAndEachAlertFiresForItsFaultAlone(@TempDir Path folder) throws Exception {
        for (List<String> job :
                List.of(List.of("check", "config", "prometheus.yml"), List.of("test", "rules", "alerts.test.yml"))) {
            ProcessBuilder builder = new ProcessBuilder(Fixtures.promtool().toString()).directory(FILES.toFile());
            builder.command().addAll(job);
            assertThat(new Child(builder, folder).finish().output()).contains("SUCCESS");
        }
    }

    private static Scrape scrape() throws IOException {
        try (var body = URI.create(SharedServer.url() + "/metrics").toURL().openStream()) {
            return new Scrape(new String(body.readAllBytes(), UTF_8));
        }
    }
}
