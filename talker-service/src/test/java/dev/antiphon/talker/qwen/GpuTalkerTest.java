package dev.antiphon.talker.qwen;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.antiphon.engine.Device;
import dev.antiphon.engine.Devices;
import dev.antiphon.testing.Fixtures;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The checkpoints are stored in bfloat16, so only activations, keys and values are rounded here. */
class GpuTalkerTest {
    private static Device gpu;

    @BeforeAll
    static void needsAGpu() {
        Optional<String> missing = Devices.whyNoCuda();
        assumeTrue(missing.isEmpty(), missing::get);
        gpu = Devices.open("cuda");
    }

    @AfterAll
    static void close() {
        if (gpu != null) {
            gpu.close();
        }
    }

    @ParameterizedTest
    @EnumSource
    void promptsAreCloseToTheReferences(Reference reference) {
        try (Rig rig = new Rig(gpu, reference.folder(), new Rig.Setup(true, 1, 1))) {
            assertThat(Reference.promptEmbeddings(rig, reference.start(rig, 0).utterance))
                    .containsExactly(reference.values(0, "prompt"), within(1e-3f));
        }
    }

    /**
     * They reach about 8. Keys and values in float16 move them by up to 0.012 on the CPU, and bfloat16 rounds eight times
     * as coarsely. Three turns are padded to a batch of four.
     */
    @ParameterizedTest
    @CsvSource({"EQUAL_WIDTHS,1", "EQUAL_WIDTHS,3", "WIDER_TALKER,1", "WIDER_TALKER,3"})
    void logitsAreCloseToTheReferences(Reference reference, int batch) {
        try (Rig rig = new Rig(gpu, reference.folder(), new Rig.Setup(true, 4, 1))) {
            Reference.Agreement agreement = reference.follow(rig, batch);

            assertThat(agreement.worstLogit()).isLessThan(0.2);
            assertThat(agreement.codes()).isGreaterThan(Reference.FRAMES * rig.config.codebooks() * 3 / 4);
            assertThat(rig.backend.graphReplays()).isEqualTo(Reference.FRAMES);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void eightReplaysForOneReadGiveTheCodesOfEagerSteps(boolean greedy) {
        try (Rig replayed =
                        new Rig(gpu, Fixtures.tinyQwenTts(), new Rig.Setup(greedy, 1, 8, 1024, BatchingTest.SILENCE));
                Rig eager = new Rig(
                        gpu,
                        Fixtures.tinyQwenTts(),
                        new Rig.Setup(greedy, 1, 1, 1024, BatchingTest.SILENCE),
                        Rig::eager)) {
            Rig.Turn first = replayed.turn(5).saying(BatchingTest.TEXT);
            Rig.Turn second = eager.turn(5).saying(BatchingTest.TEXT);
            int reads = replayed.run();
            eager.run();

            assertThat(first.stopped).isTrue();
            assertThat(first.frames).isEqualTo(second.frames);
            assertThat(replayed.backend.graphReplays()).isGreaterThan(3L * reads);
            assertThat(eager.backend.graphReplays()).isZero();
        }
    }

    @Test
    void turnsThatArePreemptedFromPaddedBatchesAllEnd() {
        try (Rig rig = new Rig(gpu, Fixtures.tinyQwenTts(), new Rig.Setup(false, 8, 8, 256, BatchingTest.SILENCE))) {
            List<Rig.Turn> turns = BatchingTest.crowd(rig, 7);
            rig.run();

            assertThat(turns).allMatch(turn -> turn.stopped);
            assertThat(turns.stream().flatMap(turn -> turn.frames.stream()).flatMap(List::stream))
                    .allMatch(code -> code >= 0 && code < rig.config.codes());
            assertThat(rig.scheduler.counters().get("preemptions")).isPositive();
        }
    }
}
