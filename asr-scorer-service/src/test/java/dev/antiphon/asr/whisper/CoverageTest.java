package dev.antiphon.asr.whisper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.asr.whisper.Coverage.Placed;
import dev.antiphon.asr.whisper.Loudness.Range;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Three sentences of two seconds, a second apart. The second and the third are 30 dB quieter than the first. */
class CoverageTest {
    @Test
    void nothingIsHeardAgainWhenEverySoundHasItsWords() {
        assertThat(coverage(0, 150, 300).segmentsBeforeGap()).isEmpty();
        assertThat(coverage(0, 150, 300).hasSpeechAfter(400)).isFalse();
    }

    @Test
    void aQuietSpeakerWhoWasPassedOverIsFound() {
        assertThat(coverage(150, 300).segmentsBeforeGap()).hasValue(0);
        assertThat(coverage(0, 300).segmentsBeforeGap()).hasValue(1);
        assertThat(coverage(0, 300).pauseAfter(1).orElseThrow()).isBetween(100, 150);
        assertThat(coverage(0, 150).hasSpeechAfter(260)).isTrue();
    }

    /** Of a draft that has the sentences that start at these frames. */
    private static Coverage coverage(Integer... starts) {
        float[] samples = new float[450 * Loudness.FRAME_SAMPLES];
        for (int start = 0; start < 450; start += 150) {
            int from = start * Loudness.FRAME_SAMPLES;
            Arrays.fill(samples, from, from + 100 * Loudness.FRAME_SAMPLES, start == 0 ? 0.3f : 0.01f);
        }
        List<Placed> segments = Stream.of(starts)
                .map(at -> new Placed(
                        new Range(at, at + 100), List.of(new Range(at, at + 50), new Range(at + 50, at + 100))))
                .toList();
        return new Coverage(new Loudness(samples), segments);
    }
}
