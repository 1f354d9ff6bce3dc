package dev.antiphon.talker.piper;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TimelineTest {
    private static final String PHONEMES = "ab, c";
    /** One id for each phoneme, between those of the beginning and the end. */
    private static final int[] FIRST_IDS = {1, 2, 3, 4, 5, 6};

    /** The rest is that of "b, ", with 12 frames. */
    private static final float[] DURATIONS = {1, 20, 2, 3, 7, 2, 1};

    @Test
    void aRestWithinTheLimitIsPlayedWholeHoweverLongOtherSoundsAre() {
        var timeline = new Timeline(PHONEMES, FIRST_IDS, DURATIONS, 12);

        assertThat(timeline.frames()).isEqualTo(36);
        assertThat(timeline.startOf(4)).isEqualTo(33);
        assertThat(timeline.play(numbered(36 * 2), 36, 2)).isEqualTo(numbered(36 * 2));
    }

    @Test
    void aLongerRestLosesTheMiddleOfItsLongestPart() {
        var timeline = new Timeline(PHONEMES, FIRST_IDS, DURATIONS, 9);

        assertThat(IntStream.rangeClosed(0, 5).map(timeline::startOf)).containsExactly(1, 21, 23, 26, 30, 32);
        assertThat(timeline.play(numbered(36), timeline.frames(), 1)).endsWith(25, 26, 27, 31, 32, 33, 34, 35);
    }

    @Test
    void framesThatAreNotPlayedAtTheEndNeedNotBeMade() {
        var timeline = new Timeline(PHONEMES, FIRST_IDS, DURATIONS, 9);

        assertThat(timeline.needed(28)).isEqualTo(28);
        assertThat(timeline.needed(29)).isEqualTo(32);
        assertThat(timeline.play(numbered(32), 29, 1)).endsWith(27, 31);
    }

    private static float[] numbered(int count) {
        float[] values = new float[count];
        IntStream.range(0, count).forEach(i -> values[i] = i);
        return values;
    }
}
