package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.stage.Build;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What a {@code serve} with the default models says of itself. */
class StatusTest {
    @Test
    void everyStageNamesItsBuildHardwareWeightsAndSettings() {
        JsonNode status = SharedServer.api().status();

        assertThat(status.required("build").stringValue()).isEqualTo(Build.id()).contains("+");
        assertThat(status.required("commit").stringValue()).isEqualTo(Build.commit());
        for (String stage : List.of("asr-scorer", "thinker", "talker", "codec2wav")) {
            JsonNode replica = replica(status, stage);
            assertThat(replica.required("build")).isEqualTo(status.required("build"));
            assertThat(replica.required("hardware").stringValue()).isNotBlank();
            assertThat(replica.required("weights_pending").booleanValue()).isFalse();
            assertThat(replica.required("weights")).singleElement().asString().matches("\"[0-9a-f]{64}\"");
            assertThat(replica.requiredAt("/settings/threads").asInt()).isPositive();
            assertThat(replica.required("settings").toString()).doesNotContain("/");
            assertThat(replica.required("counters").propertyNames()).contains("graph_replays", "vector_kernel_calls");
        }
        assertThat(replica(status, "asr-scorer").requiredAt("/scorer/weights").propertyNames())
                .containsExactly("model.safetensors");
        assertThat(replica(status, "thinker")
                        .requiredAt("/settings/default_seed")
                        .stringValue())
                .isEqualTo("1");
        assertThat(replica(status, "talker").requiredAt("/settings/espeak_ng").stringValue())
                .matches("1\\.\\d+.*");
        assertThat(replica(status, "codec2wav").requiredAt("/settings/runtime").stringValue())
                .isEqualTo("engine");
    }

    @Test
    void theThinkerShowsItsMemoryPlan() {
        JsonNode thinker = replica(SharedServer.api().status(), "thinker");
        JsonNode counters = thinker.required("counters");

        assertThat(thinker.requiredAt("/settings/kv_type").stringValue()).endsWith("float16");
        // Two bytes for each of the keys and values of 32 layers of 320.
        assertThat(counters.required("memory_kv_bytes").asLong())
                .isEqualTo(thinker.requiredAt("/settings/cache_tokens").asLong() * 2 * 2 * 32 * 320);
        assertThat(counters.required("memory_budget_bytes").asLong())
                .isGreaterThan(counters.required("memory_weights_bytes").asLong());
    }

    @Test
    void aTurnLeavesEvidenceOfWhatRanOnTheStagesDevice() {
        Api api = SharedServer.api();
        byte[] question = api.say("What is the capital of Spain?").wav();
        JsonNode before = api.status();
        api.ask(question);
        JsonNode after = api.status();

        for (String stage : List.of("asr-scorer", "thinker", "talker", "codec2wav")) {
            boolean onCpu =
                    replica(after, stage).required("device").stringValue().startsWith("cpu");
            assertThat(count(after, stage, "vector_kernel_calls") > count(before, stage, "vector_kernel_calls"))
                    .as(stage)
                    .isEqualTo(onCpu);
            assertThat(count(after, stage, "graph_replays") > 0)
                    .as(stage)
                    .isEqualTo(!onCpu && List.of("asr-scorer", "thinker").contains(stage));
        }
    }

    private static long count(JsonNode status, String stage, String name) {
        return replica(status, stage).requiredAt("/counters/" + name).longValue();
    }

    static JsonNode replica(JsonNode status, String stage) {
        return status.requiredAt("/stages/" + stage + "/replicas/0");
    }
}
