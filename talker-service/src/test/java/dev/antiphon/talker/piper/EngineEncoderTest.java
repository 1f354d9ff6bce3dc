package dev.antiphon.talker.piper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.Devices;
import dev.antiphon.engine.Urgency;
import dev.antiphon.models.ModelStore;
import dev.antiphon.models.onnx.OnnxArray;
import dev.antiphon.models.onnx.OnnxGraph;
import dev.antiphon.models.onnx.OnnxSession;
import dev.antiphon.models.onnx.PiperCut;
import dev.antiphon.models.onnx.PiperVoice;
import dev.antiphon.models.onnx.StopSwitch;
import dev.antiphon.testing.Fixtures;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The default voice's text encoder, against its own graph on ONNX Runtime. */
class EngineEncoderTest {
    private static final PiperVoice FILES = PiperVoice.open(ModelStore.fromEnvironment(), PiperVoice.DEFAULT);

    @AutoClose
    private static final ComputePool POOL = new ComputePool(2);

    /** The error is the norm of the difference over that of the graph's result. */
    @ParameterizedTest
    @CsvSource({"cpu, 1e-5", "cuda, 1e-2"})
    void itsResultIsTheGraphsAlsoForAPhraseThatOutgrowsTheWorkspace(String name, double tolerance) throws Exception {
        Optional<String> missing = name.equals("cuda") ? Devices.whyNoCuda() : Optional.empty();
        assumeTrue(missing.isEmpty(), missing::get);
        try (Device device = Devices.open(name);
                OnnxGraph graph = OnnxGraph.open(FILES.graph())) {
            EncoderLayers layers = EncoderLayers.of(graph).orElseThrow();
            try (OnnxSession reference =
                            graph.subgraph(List.of(layers.encoded())).load();
                    var bench = new Workbench(device, POOL)) {
                var encoder = new EngineEncoder(graph, layers, bench);
                for (int count : new int[] {90, EngineEncoder.USUAL_IDS + 1, 3}) {
                    long[] ids = new Random(count).longs(count, 14, 38).toArray();
                    var inputs = Map.of(
                            "input", OnnxArray.of(ids, 1, count), "input_lengths", OnnxArray.of(new long[] {count}));
                    float[] expected = reference.run(inputs, new StopSwitch()).get(layers.encoded());
                    float[] made = PiperCut.transpose(encoder.run(ids, () -> Urgency.NORMAL), count);
                    assertThat(error(made, expected)).as("%d ids", count).isLessThan(tolerance);
                }
                assertThatThrownBy(() -> encoder.run(new long[] {1, 100_000}, () -> Urgency.NORMAL))
                        .hasMessageContaining("phoneme_id_map");
            }
        }
    }

    @Test
    void aVoiceWithoutSuchAnEncoderHasNone() {
        try (OnnxGraph graph = OnnxGraph.open(Fixtures.tinyVoice())) {
            assertThat(EncoderLayers.of(graph)).isEmpty();
        }
    }

    private static double error(float[] made, float[] expected) {
        assertThat(made).hasSameSizeAs(expected);
        double difference = 0;
        double level = 0;
        for (int i = 0; i < made.length; i++) {
            difference += Math.pow(made[i] - expected[i], 2);
            level += Math.pow(expected[i], 2);
        }
        return Math.sqrt(difference / level);
    }
}
