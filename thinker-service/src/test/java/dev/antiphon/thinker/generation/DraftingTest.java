package dev.antiphon.thinker.generation;

import static dev.antiphon.thinker.generation.GeneratorTest.ask;
import static dev.antiphon.thinker.generation.GeneratorTest.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.cpu.CpuDevice;
import dev.antiphon.models.ModelStore;
import dev.antiphon.thinker.ThinkerApplication;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DraftingTest {
    private static final ModelStore STORE = ModelStore.fromEnvironment();

    /** Five replies at once are too many for drafts, so they show what the model writes without. */
    @Test
    void theDefaultModelWritesTheSameWithItsSmallerSiblingAndReportsHow() throws InterruptedException {
        var drafting = new Drafting("sibling", References.smolLm(), null);
        var options = new Generator.Options(Precision.FLOAT, new MemoryOptions(null, 512, null), drafting, 100);
        Request request = ask("What is the capital of France?", 0.3f, 1, 8);
        try (var pool = new ComputePool(2);
                var generator =
                        new Generator(STORE.open(ThinkerApplication.DEFAULT_MODEL), options, new CpuDevice(), pool)) {
            long began = System.nanoTime();
            Generation alone = generator.start(request);
            String drafted = text(alone);
            long took = System.nanoTime() - began;
            List<Generation> crowd =
                    Stream.generate(() -> generator.start(request)).limit(5).toList();
            for (Generation reply : crowd) {
                assertThat(text(reply)).isEqualTo(drafted).contains("Paris");
            }

            Report report = alone.report();
            assertThat(report.accepted().getFirst()).isPositive();
            assertThat(crowd).anyMatch(reply -> !reply.report().accepted().equals(report.accepted()));
            List<Long> times =
                    List.of(report.preprocessNanos(), report.queueNanos(), report.prefillNanos(), report.decodeNanos());
            assertThat(times).allMatch(time -> time > 0);
            assertThat(times.stream().mapToLong(Long::longValue).sum()).isLessThan(took);
            assertThat(report.pages()).isEqualTo(2);
            assertThat(generator.memoryPlan().weights()).isGreaterThan(4 * (360_000_000L + 130_000_000L));
        }
    }

    @Test
    void aDraftModelWithAnotherVocabularyIsRefusedByName() {
        Drafting drafting = Drafting.of("small", null, _ -> References.tiny("qwen3"));
        assertThatThrownBy(() -> drafting.check(References.smolLm()))
                .hasMessageMatching("the draft model .*tiny-qwen3 has another vocabulary than .*SmolLM2-135M.*");
        drafting.check(References.tiny("qwen2"));
    }

    @Test
    void whatIsNoDrafterOrNoWindowIsRefusedWithTheSettingsName(@TempDir Path empty) {
        assertThatThrownBy(() -> Drafting.of(empty.toString(), null, STORE::openLanguageModel))
                .hasMessageStartingWith("antiphon.thinker.drafter must be none, ngram or a language model: ");
        assertThatThrownBy(() -> Drafting.of("ngram", 16, STORE::openLanguageModel))
                .hasMessage("antiphon.thinker.draft-window must be from 1 to 15");
    }
}
