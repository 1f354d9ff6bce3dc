package dev.antiphon.asr.whisper;

import static dev.antiphon.asr.whisper.WhisperConfig.AUDIO_POSITIONS;

import java.util.Arrays;

/**
 * The positions of a window that the encoder computes. Most of a short utterance's window is padding. The model fails if
 * that is cut off, but needs little detail of it, so far from the speech one position stands in for its neighbours.
 *
 * @param computed the position of each row, in order
 * @param counts how many positions each row stands for
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Sketch(int[] computed, float[] counts) {
    /** A second of padding is computed in full. */
    private static final int MARGIN = 50;

    /** whisper-base hears as well with groups of 16, and loses whole sentences with 32. */
    private static final int GROUP = 8;

    /** The window's last rows are unlike the rest of the padding. */
    private static final int TAIL = 4;

    static final Sketch WHOLE = after(AUDIO_POSITIONS);

    static Sketch after(int soundPositions) {
        int[] computed = new int[AUDIO_POSITIONS];
        float[] counts = new float[AUDIO_POSITIONS];
        int rows = 0;
        for (int first = 0, end; first < AUDIO_POSITIONS; first = end) {
            boolean alone = first < soundPositions + MARGIN || first >= AUDIO_POSITIONS - TAIL;
            end = alone ? first + 1 : Math.min(first + GROUP, AUDIO_POSITIONS - TAIL);
            counts[rows] = end - first;
            computed[rows++] = (first + end) / 2;
        }
        return new Sketch(Arrays.copyOf(computed, rows), Arrays.copyOf(counts, rows));
    }

    int rows() {
        return computed.length;
    }
}
