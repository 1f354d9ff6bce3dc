package dev.antiphon.codec2wav.stream;

import java.util.Arrays;

/**
 * Shortens one stretch of sound and keeps its pitch, by waveform-similarity overlap-add (WSOLA). Each hop of output fades from
 * where the last piece of input would have gone on to a piece further ahead, which is chosen near its due place for
 * being most like that continuation. The output is the same however the input is cut.
 */
final class TimeCompressor {
    /** Half a piece. A piece holds two periods of a low voice, and is still shorter than most sounds. */
    private static final double HOP_MS = 10;

    /** To either side of the due place, which together covers one period at 70 Hz. */
    private static final double SEARCH_MS = 7;

    private final double tempo;
    private final int hop;
    private final int search;
    private final float[] fadeIn;

    /** The input from {@link #dropped} on. */
    private float[] input = new float[0];

    private int dropped;
    private int made;
    /** Where in the input the last piece would go on. */
    private int continuation;

    TimeCompressor(int sampleRate, double tempo) {
        this.tempo = tempo;
        hop = Math.max(1, (int) (HOP_MS * sampleRate / 1000));
        search = (int) (SEARCH_MS * sampleRate / 1000);
        fadeIn = new float[hop];
        for (int i = 0; i < hop; i++) {
            fadeIn[i] = (float) (0.5 - 0.5 * Math.cos(Math.PI * (i + 0.5) / hop));
        }
    }

    /** Returns the output that is ready. After the last input, its length in all is the input's over the tempo. */
    float[] push(float[] samples, boolean last) {
        int received = dropped + input.length + samples.length;
        int kept = input.length;
        // The last pieces reach past the end, where there is silence.
        input = Arrays.copyOf(input, kept + samples.length + (last ? 2 * (hop + search) : 0));
        System.arraycopy(samples, 0, input, kept, samples.length);

        int whole = (int) Math.round(received / tempo);
        int first = made;
        float[] output = new float[whole - first + hop];
        while (last ? made < whole : made + hop <= whole && due() + search + 2 * hop <= received) {
            int piece = made == 0 ? 0 : mostAlike();
            for (int i = 0; i < hop; i++) {
                float old = input[continuation - dropped + i];
                output[made - first + i] = old + fadeIn[i] * (input[piece - dropped + i] - old);
            }
            continuation = piece + hop;
            made += hop;
        }
        int needed = Math.clamp(Math.min(continuation, due() - search), dropped, received);
        input = Arrays.copyOfRange(input, needed - dropped, received - dropped);
        dropped = needed;
        return Arrays.copyOf(output, Math.min(made, whole) - first);
    }

    /** How many samples of input the output so far stands for. */
    long inputPlayed() {
        return due();
    }

    private int due() {
        return (int) (made * tempo);
    }

    /** By normalised correlation. Silence is like nothing, and then the piece stays at its due place. */
    private int mostAlike() {
        int best = due();
        double bestScore = 0;
        for (int start = Math.max(0, due() - search); start <= due() + search; start++) {
            float product = 0;
            float energy = Float.MIN_NORMAL;
            for (int i = 0; i < hop; i++) {
                float sample = input[start - dropped + i];
                product += sample * input[continuation - dropped + i];
                energy += sample * sample;
            }
            double score = product / Math.sqrt(energy);
            if (score > bestScore) {
                bestScore = score;
                best = start;
            }
        }
        return best;
    }
}
