package dev.antiphon.audio;

import java.time.Duration;
import java.util.Arrays;

/**
 * Counts the long silences inside speech; those before its first sound and after its last do not count. Silence is
 * judged against the loudest moment, so the volume does not matter.
 */
public final class Silences {
    /** A silence, or a stall of playback, that is this long or longer is a gap. */
    public static final Duration GAP = Duration.ofMillis(400);

    private static final int FRAMES_A_SECOND = 100;
    private static final long GAP_FRAMES = GAP.toMillis() * FRAMES_A_SECOND / 1000;

    /** Of the loudest frame's power: -50 dB, which a breath and the fading of a word stay above. */
    private static final double SILENT_SHARE = 1e-5;

    private final int sampleRate;
    /** The energy of each 10 ms. */
    private float[] frames = new float[FRAMES_A_SECOND];

    private long samplesSeen;

    /** For audio that comes in pieces. */
    public Silences(int sampleRate) {
        if (sampleRate <= 0) {
            throw new IllegalArgumentException("the sample rate must be positive, not " + sampleRate);
        }
        this.sampleRate = sampleRate;
    }

    public static int count(float[] samples, int sampleRate) {
        Silences silences = new Silences(sampleRate);
        silences.push(samples);
        return silences.count();
    }

    public void push(float[] samples) {
        int needed = frameOf(samplesSeen + samples.length) + 1;
        if (needed > frames.length) {
            frames = Arrays.copyOf(frames, Math.max(needed, 2 * frames.length));
        }
        for (float sample : samples) {
            frames[frameOf(samplesSeen++)] += sample * sample;
        }
    }

    public int count() {
        float loudest = 0;
        for (float frame : frames) {
            loudest = Math.max(loudest, frame);
        }
        int count = 0;
        int lastSound = -1;
        for (int i = 0; i < frames.length; i++) {
            if (frames[i] > loudest * SILENT_SHARE) {
                // A silence seldom starts on a frame's edge, and then fills one frame fewer.
                if (lastSound >= 0 && i - lastSound >= GAP_FRAMES) {
                    count++;
                }
                lastSound = i;
            }
        }
        return count;
    }

    private int frameOf(long sample) {
        return (int) (sample * FRAMES_A_SECOND / sampleRate);
    }
}
