package dev.antiphon.codec2wav.vocoder;

import static dev.antiphon.testing.Waveforms.largestDifference;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.antiphon.engine.Device;
import dev.antiphon.engine.DeviceException;
import dev.antiphon.engine.Devices;
import dev.antiphon.engine.cpu.CpuDevice;
import dev.antiphon.models.ModelStore;
import dev.antiphon.models.onnx.OnnxArray;
import dev.antiphon.models.onnx.OnnxGraph;
import dev.antiphon.models.onnx.OnnxSession;
import dev.antiphon.models.onnx.PiperCut;
import dev.antiphon.models.onnx.PiperVoice;
import dev.antiphon.models.onnx.StopSwitch;
import dev.antiphon.testing.PiperTts;
import java.nio.FloatBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class EngineVocoderTest {
    /** "The ferry leaves." */
    private static final long[] IDS = {
        1, 0, 41, 0, 59, 0, 3, 0, 19, 0, 120, 0, 61, 0, 88, 0, 21, 0, 3, 0, 24, 0, 120, 0, 21, 0, 122, 0, 34, 0, 38, 0,
        10, 0, 2
    };

    private static Device cpu;
    private static Path voice;
    private static OnnxGraph graph;
    private static HifiGan layers;
    private static PiperCut cut;
    private static OnnxSession firstHalf;
    private static Vocoder engine;

    @BeforeAll
    static void load() {
        cpu = new CpuDevice();
        voice = PiperVoice.open(ModelStore.fromEnvironment(), PiperVoice.DEFAULT)
                .graph();
        graph = OnnxGraph.open(voice);
        layers = HifiGan.of(graph);
        cut = PiperCut.of(graph);
        firstHalf = graph.subgraph(List.of(cut.latents())).load();
        engine = new EngineVocoder(graph, layers, cpu);
    }

    @AfterAll
    static void close() {
        engine.close();
        firstHalf.close();
        graph.close();
        cpu.close();
    }

    @Test
    void splitAndChunkedPiperEqualsTheWholeGraph() throws Exception {
        PiperTts.Speech whole = PiperTts.speech(voice, "The ferry leaves at noon, if the fog lifts.");

        assertThat(largestDifference(decode(engine, layers, latents(whole.ids()), 4, 8, 16, 32), whole.samples()))
                .isLessThan(1e-4);
    }

    @Test
    void seamsLoseNoSamplesOnEitherRuntime() {
        PhraseFrames phrase = new PhraseFrames(37, latents(IDS).copy(new Range(0, 37)), new float[0]);

        try (Vocoder reference = new OnnxVocoder(graph, layers)) {
            float[] whole = reference.decode(phrase, new Range(0, 37));

            assertThat(whole).hasSize(37 * 256);
            assertThat(largestDifference(decode(engine, layers, phrase, 10), whole))
                    .isLessThan(1e-4);
            assertThat(largestDifference(decode(reference, layers, phrase, 10), whole))
                    .isLessThan(1e-4);
        }
    }

    @Test
    void theOtherBlockKindAndASpeakerAgreeWithTheGraphAtEveryLength() throws Exception {
        Random random = new Random(5);
        try (OnnxGraph tiny = OnnxGraph.open(
                        Path.of(getClass().getResource("/tiny-vocoder.onnx").toURI()));
                Vocoder reference = new OnnxVocoder(tiny, HifiGan.of(tiny));
                Vocoder fast = new EngineVocoder(tiny, HifiGan.of(tiny), cpu)) {
            for (int count : new int[] {1, 2, 7, 33, 90}) {
                PhraseFrames phrase = new PhraseFrames(count, normal(random, count * 6), normal(random, 5));
                float[] whole = reference.decode(phrase, new Range(0, count));

                for (int chunk : new int[] {1, 5, Vocoder.MOST_FRAMES}) {
                    assertThat(largestDifference(decode(fast, HifiGan.of(tiny), phrase, chunk), whole))
                            .isLessThan(1e-5);
                }
            }
        }
    }

    @Test
    void aGpuAgreesWithTheCpu() {
        try (Device cuda = cudaOrSkip();
                Vocoder gpu = new EngineVocoder(graph, layers, cuda)) {
            PhraseFrames phrase = latents(IDS);
            float[] expected = decode(engine, layers, phrase, 32);
            float[] actual = decode(gpu, layers, phrase, 4, 8, 16, 32);

            double signal = 0;
            double error = 0;
            for (int i = 0; i < expected.length; i++) {
                signal += expected[i] * expected[i];
                error += (actual[i] - expected[i]) * (actual[i] - expected[i]);
            }
            // bfloat16 keeps 8 bits, or 48 dB, and the error grows through some twenty layers.
            assertThat(10 * Math.log10(signal / error)).isGreaterThan(30);
        }
    }

    private static Device cudaOrSkip() {
        try {
            return Devices.open("cuda");
        } catch (DeviceException e) {
            return abort(e.getMessage());
        }
    }

    /** With both noises at zero. */
    private static PhraseFrames latents(long[] ids) {
        Map<String, OnnxArray> inputs = Map.of(
                "input", OnnxArray.of(ids, 1, ids.length),
                "input_lengths", OnnxArray.of(new long[] {ids.length}),
                "scales", OnnxArray.of(new float[] {0, 1, 0}));
        float[] values = firstHalf.run(inputs, new StopSwitch()).get(cut.latents());
        return new PhraseFrames(
                values.length / cut.channels(), PiperCut.transpose(values, cut.channels()), new float[0]);
    }

    /** The last of {@code chunks} repeats to the end. */
    private static float[] decode(Vocoder vocoder, HifiGan model, PhraseFrames phrase, int... chunks) {
        FloatBuffer samples = FloatBuffer.allocate(phrase.count() * model.samplesPerFrame());
        for (int i = 0, start = 0; start < phrase.count(); i++) {
            int end = Math.min(phrase.count(), start + chunks[Math.min(i, chunks.length - 1)]);
            samples.put(vocoder.decode(phrase, new Range(start, end)));
            start = end;
        }
        assertThat(samples.remaining()).isZero();
        return samples.array();
    }

    private static float[] normal(Random random, int count) {
        float[] values = new float[count];
        for (int i = 0; i < count; i++) {
            values[i] = (float) random.nextGaussian();
        }
        return values;
    }
}
