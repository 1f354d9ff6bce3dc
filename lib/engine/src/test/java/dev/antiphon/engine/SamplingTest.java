package dev.antiphon.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Comparator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SamplingTest {
    @Test
    void drawsFollowTheProbabilities() {
        double[] probabilities = {0.5, 0.3, 0.15, 0.05};
        int draws = 40_000;
        int[] counts = new int[probabilities.length];
        for (int position = 0; position < draws; position++) {
            int key = Sampling.key(42, position);
            counts[
                    IntStream.range(0, counts.length)
                            .boxed()
                            .max(Comparator.comparingDouble(
                                    token -> Math.log(probabilities[token]) + Sampling.noise(key, token)))
                            .orElseThrow()]++;
        }
        for (int token = 0; token < counts.length; token++) {
            assertThat((double) counts[token] / draws).isCloseTo(probabilities[token], within(0.01));
        }
    }
}
