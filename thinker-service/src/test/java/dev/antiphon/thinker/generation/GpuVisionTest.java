package dev.antiphon.thinker.generation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.Devices;
import java.util.Optional;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The bounds are those of {@link GpuGeneratorTest}: bfloat16 keeps eight bits of each key and value. */
class GpuVisionTest {
    @BeforeAll
    static void needsAGpu() {
        Optional<String> missing = Devices.whyNoCuda();
        assumeTrue(missing.isEmpty(), missing::get);
    }

    @Test
    void theRandomCheckpointIsCloseToTransformers() throws InterruptedException {
        try (Device gpu = Devices.open("cuda");
                var pool = new ComputePool(2);
                var model = new Sighted(References.tiny("idefics3"), gpu, pool);
                var generator = new Generator(References.tiny("idefics3"), PicturesTest.OPTIONS, gpu, pool)) {
            assertThat(model.largestDifference(PicturesTest.REFERENCE)).isLessThan(0.1);
            PicturesTest.assertReply(generator, 0.1);
            assertThat(generator.counters().get("graph_replays")).isPositive();
        }
    }

    @Test
    void smolVlmIsCloseToTransformersAndNamesColoursAndShapes() throws InterruptedException {
        try (Device gpu = Devices.open("cuda");
                var pool = new ComputePool(2);
                var model = new Sighted(References.smolVlm(), gpu, pool)) {
            assertThat(model.largestDifference(References.SMOLVLM.get("reply"))).isLessThan(0.5);
            SmolVlmTest.assertNamesColoursAndShapes(gpu, pool);
        }
    }
}
