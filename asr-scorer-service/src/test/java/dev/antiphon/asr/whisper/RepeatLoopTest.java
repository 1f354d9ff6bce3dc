package dev.antiphon.asr.whisper;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RepeatLoopTest {
    /** Two tokens, and then three over and over. */
    private static final List<Integer> LOOPING =
            IntStream.range(-2, 60).map(i -> i % 3).boxed().toList();

    @Test
    void aLoopIsCutBackToItsFirstRound() {
        assertThat(RepeatLoop.soundLength(LOOPING, 3)).isEqualTo(5);
    }

    @Test
    void whatCouldHaveBeenSaidInTheTimeIsKept() {
        assertThat(RepeatLoop.soundLength(LOOPING, 20)).isEqualTo(LOOPING.size());
    }

    @Test
    void denseTextWithAShortRepeatIsKept() {
        List<Integer> tokens =
                IntStream.range(0, 100).map(i -> Math.min(i, 95)).boxed().toList();
        assertThat(RepeatLoop.soundLength(tokens, 3)).isEqualTo(tokens.size());
    }
}
