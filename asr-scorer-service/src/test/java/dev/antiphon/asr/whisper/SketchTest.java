package dev.antiphon.asr.whisper;

import static dev.antiphon.asr.whisper.WhisperConfig.AUDIO_POSITIONS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SketchTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 153, 1440, 1447, 1499, 1500})
    void soundIsComputedInFullAndPaddingBorrowsFromNearby(int sound) {
        Sketch sketch = Sketch.after(sound);

        assertThat(sketch.computed()).isSorted().doesNotHaveDuplicates().endsWith(AUDIO_POSITIONS - 1);
        int position = 0;
        for (int row = 0; row < sketch.rows(); row++) {
            for (int end = position + (int) sketch.counts()[row]; position < end; position++) {
                int distance = Math.abs(sketch.computed()[row] - position);
                assertThat(distance).isLessThanOrEqualTo(position < sound ? 0 : 4);
            }
        }
        assertThat(position).isEqualTo(AUDIO_POSITIONS);
    }

    @Test
    void threeSecondsTakeAQuarterOfTheRows() {
        assertThat(Sketch.after(150).rows()).isLessThan(AUDIO_POSITIONS / 4);
        assertThat(Sketch.WHOLE.rows()).isEqualTo(AUDIO_POSITIONS);
    }
}
