package dev.antiphon.gateway.turn;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ScoreSamplingTest {
    @Test
    void takesItsShareAndAHigherRateTakesThoseToo() {
        assertThat(taken(0)).isEmpty();
        assertThat(taken(0.1)).hasSizeBetween(170, 230).isSubsetOf(taken(0.5));
        assertThat(taken(1)).hasSize(2000);
    }

    private static List<String> taken(double rate) {
        return IntStream.range(0, 2000)
                .mapToObj(turn -> "turn_" + turn)
                .filter(id -> new ScoreSampling(rate).takes(id, Origin.NONE))
                .toList();
    }
}
