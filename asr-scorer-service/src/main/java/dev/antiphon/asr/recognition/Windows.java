package dev.antiphon.asr.recognition;

import static dev.antiphon.asr.whisper.Whisper.SAMPLE_RATE;
import static dev.antiphon.asr.whisper.Whisper.WINDOW_SAMPLES;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Cuts a stream of samples into windows for the model, at quiet points, so that no word is split between two. */
final class Windows {
    private static final int BLOCK = SAMPLE_RATE / 50;
    /** 200 ms: longer than the closure of a consonant, so that a pause between words wins. */
    private static final int PAUSE_BLOCKS = 10;

    private static final int EARLIEST_CUT = 20 * SAMPLE_RATE;
    /** The mean square at −60 dB of full scale. */
    private static final double SILENCE = 1e-6;

    private float[] held = new float[0];
    private int length;

    /** The windows that {@code samples} complete. */
    List<float[]> append(float[] samples) {
        if (length + samples.length > held.length) {
            held = Arrays.copyOf(held, Math.max(length + samples.length, 2 * held.length));
        }
        System.arraycopy(samples, 0, held, length, samples.length);
        length += samples.length;

        List<float[]> windows = new ArrayList<>();
        while (length > WINDOW_SAMPLES) {
            int cut = quietestPoint();
            windows.add(Arrays.copyOf(held, cut));
            length -= cut;
            System.arraycopy(held, cut, held, 0, length);
        }
        return windows;
    }

    /** The last window, once the stream has ended. */
    float[] rest() {
        return Arrays.copyOf(held, length);
    }

    /** Whether no moment of {@code window} is loud enough to be worth the model's time. */
    static boolean isSilent(float[] window) {
        for (int at = 0; at < window.length; at += BLOCK) {
            if (energy(window, at, Math.min(window.length, at + BLOCK)) > SILENCE * BLOCK) {
                return false;
            }
        }
        return true;
    }

    private int quietestPoint() {
        int pause = PAUSE_BLOCKS * BLOCK;
        int quietest = EARLIEST_CUT;
        double least = Double.POSITIVE_INFINITY;
        for (int at = EARLIEST_CUT; at + pause <= WINDOW_SAMPLES; at += BLOCK) {
            double energy = energy(held, at, at + pause);
            if (energy < least) {
                least = energy;
                quietest = at;
            }
        }
        return quietest + pause / 2;
    }

    private static double energy(float[] samples, int from, int until) {
        double sum = 0;
        for (int i = from; i < until; i++) {
            sum += samples[i] * samples[i];
        }
        return sum;
    }
}
