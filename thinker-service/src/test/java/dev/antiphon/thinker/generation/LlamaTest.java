package dev.antiphon.thinker.generation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.cpu.CpuDevice;
import dev.antiphon.models.ModelFiles;
import java.util.Comparator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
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

    /** Feeds the tokens in pieces that end at each reference position, so both prefill and single steps are held. */
    static double largestDifference(Device device, ModelFiles files, JsonNode reference) {
        int[] tokens = References.ints(reference.get("tokens"));
        int[] positions = References.ints(reference.get("positions"));
        try (Backend backend = device.open()) {
            var model = new OneSequence(backend, files, Precision.FLOAT, 128);
            double largest = 0;
            for (int i = 0, first = 0; i < positions.length; first = positions[i++] + 1) {
                float[] logits = model.feed(tokens, first, positions[i] + 1, 1)[0];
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
}
