package dev.antiphon.asr.recognition;

import static dev.antiphon.asr.whisper.Loudness.FRAMES_PER_SECOND;
import static dev.antiphon.asr.whisper.Loudness.FRAME_SAMPLES;
import static dev.antiphon.asr.whisper.Whisper.WINDOW_SAMPLES;

import dev.antiphon.asr.whisper.Loudness;
import java.util.Arrays;

/** Cuts a stream of samples into windows for the model, at quiet points, so that no word is split between two. */
final class Windows {
    private static final int EARLIEST_CUT = 20 * FRAMES_PER_SECOND;

    private float[] held = new float[0];
    private int length;

    void append(float[] samples) {
        if (length + samples.length > held.length) {
            held = Arrays.copyOf(held, Math.max(length + samples.length, 2 * held.length));
        }
        System.arraycopy(samples, 0, held, length, samples.length);
        length += samples.length;
    }

    /** Whether more than one window is held. */
    boolean overflows() {
        return length > WINDOW_SAMPLES;
    }

    boolean isEmpty() {
        return length == 0;
    }

    /** All that is held if it fits, or else the part before a quiet point. It stays until it is dropped. */
    float[] first() {
        float[] window = Arrays.copyOf(held, Math.min(length, WINDOW_SAMPLES));
        if (!overflows()) {
            return window;
        }
        int cut = new Loudness(window).quietest(EARLIEST_CUT, WINDOW_SAMPLES / FRAME_SAMPLES);
        return Arrays.copyOf(window, cut * FRAME_SAMPLES);
    }

    void drop(int samples) {
        length -= samples;
        System.arraycopy(held, samples, held, 0, length);
    }
}
