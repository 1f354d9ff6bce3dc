package dev.antiphon.thinker.generation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.KvRows;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.Tensor;
import dev.antiphon.engine.cpu.CpuDevice;
import dev.antiphon.models.Checkpoint;
import dev.antiphon.models.ModelFiles;
import dev.antiphon.models.ModelStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class LlamaTest {
    @Test
    void smolLmGivesTransformersLogitsInFloat() {
        assertThat(largestDifference(new CpuDevice(), References.smolLm(), References.SMOLLM))
                .isLessThan(1e-3);
    }

    @Test
    void scaledRotationBiasesAndAnUntiedHeadGiveTransformersLogits() {
        assertThat(largestDifference(new CpuDevice(), References.tiny(), References.TINY))
                .isLessThan(1e-4);
    }

    @Test
    void anotherArchitectureIsRefusedByName(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("config.json"), "{\"model_type\": \"gpt2\"}");
        assertThatThrownBy(() -> LlamaConfig.read(ModelStore.fromEnvironment().open(folder.toString())))
                .hasMessageContaining("is a gpt2 model");
    }

    /** Feeds the tokens in pieces that end at each reference position, so both prefill and single steps are held. */
    static double largestDifference(Device device, ModelFiles files, JsonNode reference) {
        int[] tokens = References.ints(reference.get("tokens"));
        int[] positions = References.ints(reference.get("positions"));
        LlamaConfig config = LlamaConfig.read(files);
        try (Backend backend = device.open();
                Checkpoint checkpoint = Checkpoint.open(files)) {
            var weights = LlamaWeights.load(checkpoint, config, backend, Precision.FLOAT);
            var model = new Llama(backend, config, weights, new Capacity(1, 128, 4, 128));
            Tensor pages = column(backend, 3, 1, 2, 0).reshape(1, 4);
            double largest = 0;
            for (int i = 0, first = 0; i < positions.length; first = positions[i++] + 1) {
                int end = positions[i] + 1;
                var rows = new KvRows(
                        backend.ints(end - first, 1),
                        column(backend, IntStream.range(first, end).toArray()),
                        column(backend, IntStream.rangeClosed(first + 1, end).toArray()),
                        pages);
                float[] logits = new float[config.vocabulary()];
                Tensor piece = column(backend, Arrays.copyOfRange(tokens, first, end));
                backend.read(model.forward(piece, rows, column(backend, end - first - 1)), logits);

                assertThat(IntStream.range(0, logits.length).boxed().max(Comparator.comparingDouble(id -> logits[id])))
                        .hasValue(reference.get("likeliest").get(i).asInt());
                JsonNode expected = reference.get("logits").get(i);
                for (int k = 0; k < expected.size(); k++) {
                    double difference = logits[k * reference.get("step").asInt()]
                            - expected.get(k).asDouble();
                    largest = Math.max(largest, Math.abs(difference));
                }
            }
            System.out.printf("%s: logits differ by at most %.2g%n", files.name(), largest);
            return largest;
        }
    }

    private static Tensor column(Backend backend, int... values) {
        Tensor tensor = backend.ints(values.length, 1);
        backend.write(values, tensor);
        return tensor;
    }
}
