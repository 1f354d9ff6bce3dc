package dev.antiphon.thinker;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.TextFormat;
import dev.antiphon.engine.KvType;
import dev.antiphon.thinker.generation.MemoryPlan;
import dev.antiphon.thinker.generation.Report;
import dev.antiphon.thinker.generation.Setup;
import dev.antiphon.v1.Finished;
import java.util.List;
import org.junit.jupiter.api.Test;

class SummariesTest {
    private static final Finished FINISHED =
            Finished.newBuilder().setPromptTokens(9).build();
    private static final MemoryPlan PLAN = new MemoryPlan(100, 40, 30, 20, 4);
    private static final Report REPORT =
            new Report(500_000, 2_000_000, 3_000_000, 4_000_000, 5_000_000, 2, 1, List.of(7, 4), List.of(5, 1));

    @Test
    void everyFigureHasItsFieldAndEveryPositionOfTheWindowItsCount() throws TextFormat.ParseException {
        assertThat(Summaries.addedTo(FINISHED, REPORT, new Setup(KvType.FLOAT16, 8, PLAN, "ngram", 3)))
                .isEqualTo(TextFormat.parse("""
                        prompt_tokens: 9 summary {
                          preprocess_ms: 0.5 vision_ms: 2 queue_ms: 3 prefill_ms: 4 decode_ms: 5
                          kv { type: "float16" capacity_tokens: 256 pages_total: 8 pages_used: 2 preemptions: 1 }
                          memory { budget: 100 weights: 40 kv: 30 workspace: 20 graphs: 4 free: 6 }
                          speculation { drafter: "ngram" window: 3 rounds: 7 drafted: [7, 4, 0] accepted: [5, 1, 0] }
                        }""", Finished.class));
    }

    @Test
    void noDrafterHasNoSpeculationAndARemoteModelNoSummary() {
        Finished local = Summaries.addedTo(FINISHED, REPORT, new Setup(KvType.FLOAT16, 8, PLAN, "none", 0));
        assertThat(local.getSummary().hasKv()).isTrue();
        assertThat(local.getSummary().hasSpeculation()).isFalse();
        assertThat(Summaries.addedTo(FINISHED, null, null)).isEqualTo(FINISHED);
    }
}
