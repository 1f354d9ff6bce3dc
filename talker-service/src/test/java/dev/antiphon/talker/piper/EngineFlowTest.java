package dev.antiphon.talker.piper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.Devices;
import dev.antiphon.engine.Urgency;
import dev.antiphon.models.ModelStore;
import dev.antiphon.models.onnx.OnnxGraph;
import dev.antiphon.models.onnx.PiperCut;
import dev.antiphon.models.onnx.PiperVoice;
import dev.antiphon.models.onnx.StopSwitch;
import dev.antiphon.testing.Fixtures;
import java.util.Arrays;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The default voice's flow, against its own graph on ONNX Runtime. */
class EngineFlowTest {
    private static final PiperVoice FILES = PiperVoice.open(ModelStore.fromEnvironment(), PiperVoice.DEFAULT);

    @AutoClose
    private static final ComputePool POOL = new ComputePool(2);

    /** Errors are shares of the frames' root mean square. Rounding the weights to bfloat16 alone makes 4e-3 and 0.5. */
    @ParameterizedTest
    @CsvSource({"cpu, 1e-5, 1e-4", "cuda, 1e-2, 1"})
    void itsFramesAreTheGraphsInOneBandOrSeveralAndWhereverTheyAreCutOff(String name, double typical, double largest)
            throws Exception {
        Optional<String> missing = name.equals("cuda") ? Devices.whyNoCuda() : Optional.empty();
        assumeTrue(missing.isEmpty(), missing::get);
        try (Device device = Devices.open(name);
                OnnxGraph graph = OnnxGraph.open(FILES.graph())) {
            PiperCut cut = PiperCut.of(graph);
            FlowLayers layers = FlowLayers.of(graph, cut.channels()).orElseThrow();
            try (var whole = new AcousticModel(graph, cut, null, cut.latents(), FILES.config());
                    var prior = new AcousticModel(graph, cut, null, layers.prior(), FILES.config());
                    var bench = new Workbench(device, POOL)) {
                var flow = new EngineFlow(graph, layers, bench);
                for (int ids : new int[] {200, 3}) {
                    float[] expected = frames(whole, ids, cut);
                    float[] given = frames(prior, ids, cut);
                    int count = expected.length / cut.channels();
                    assertThat(count > EngineFlow.BAND_FRAMES + layers.reach()).isEqualTo(ids == 200);
                    for (int wanted : new int[] {count, count / 4}) {
                        float[] made = flow.run(given, wanted, () -> Urgency.NORMAL);
                        assertThat(made).hasSize(wanted * cut.channels());
                        double level = rootMeanSquare(values(made.length, i -> expected[i]));
                        double[] errors = values(made.length, i -> Math.abs(made[i] - expected[i]) / level);
                        assertThat(rootMeanSquare(errors))
                                .as("%d of %d frames", wanted, count)
                                .isLessThan(typical);
                        assertThat(Arrays.stream(errors).max().orElseThrow())
                                .as("%d of %d frames", wanted, count)
                                .isLessThan(largest);
                    }
                }
            }
        }
    }

    @Test
    void aVoiceWithoutSuchAFlowHasNone() {
        try (OnnxGraph graph = OnnxGraph.open(Fixtures.tinyVoice())) {
            assertThat(FlowLayers.of(graph, PiperCut.of(graph).channels())).isEmpty();
        }
    }

    private static float[] frames(AcousticModel model, int ids, PiperCut cut) {
        Random random = new Random(ids);
        AcousticModel.Output output = model.run(
                random.longs(ids, 14, 38).toArray(), new float[0], new Delivery(0, 0.5f), random, new StopSwitch());
        return PiperCut.transpose(output.latents(), cut.channels());
    }

    private static double[] values(int count, IntToDoubleFunction value) {
        return IntStream.range(0, count).mapToDouble(value).toArray();
    }

    private static double rootMeanSquare(double[] values) {
        return Math.sqrt(
                Arrays.stream(values).map(value -> value * value).average().orElseThrow());
    }
}
