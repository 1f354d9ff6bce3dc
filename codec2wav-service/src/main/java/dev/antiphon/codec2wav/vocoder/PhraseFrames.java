package dev.antiphon.codec2wav.vocoder;

import java.util.Arrays;

/**
 * A whole phrase, which is decoded without regard to its neighbours.
 *
 * @param values [count × channels]
 * @param speaker empty for a voice with one speaker
 */
@SuppressWarnings("ArrayRecordComponent")
public record PhraseFrames(int count, float[] values, float[] speaker) {
    float[] copy(Range frames) {
        int channels = values.length / count;
        return Arrays.copyOfRange(values, frames.start() * channels, frames.end() * channels);
    }
}
