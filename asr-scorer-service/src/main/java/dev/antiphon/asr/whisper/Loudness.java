package dev.antiphon.asr.whisper;

import java.util.Arrays;

/** How loud each frame of a window is. A frame is 20 ms: a row of the encoder, and a step of the timestamps. */
public final class Loudness {
    public static final int FRAMES_PER_SECOND = 50;
    public static final int FRAME_SAMPLES = Whisper.SAMPLE_RATE / FRAMES_PER_SECOND;
    static final int FRAME_MS = 1000 / FRAMES_PER_SECOND;

    /** The mean square at −60 dB of full scale. */
    private static final double SILENCE = 1e-6;
    /** 200 ms: longer than the closure of a consonant, so that a pause between words wins. */
    private static final int PAUSE = 10;

    private static final int CONSONANT = 5;

    /** A half-open range of frames. */
    record Range(int from, int until) {}

    /** Mean squares. */
    private final double[] levels;

    private double noiseBar = Double.NaN;

    public Loudness(float[] samples) {
        levels = new double[Math.ceilDiv(samples.length, FRAME_SAMPLES)];
        for (int frame = 0; frame < levels.length; frame++) {
            double sum = 0;
            for (int i = frame * FRAME_SAMPLES; i < Math.min(samples.length, (frame + 1) * FRAME_SAMPLES); i++) {
                sum += samples[i] * samples[i];
            }
            levels[frame] = sum / FRAME_SAMPLES;
        }
    }

    /** Whether no moment is loud enough to be worth the model's time. */
    public boolean isSilent() {
        return peak(0, levels.length) <= SILENCE;
    }

    /** The middle of the quietest 200 ms between two frames, or of the two frames if they are closer than that. */
    public int quietest(int from, int until) {
        int quietest = (from + until) / 2;
        double least = Double.POSITIVE_INFINITY;
        for (int at = Math.max(0, from); at + PAUSE <= Math.min(until, levels.length); at++) {
            double energy = Arrays.stream(levels, at, at + PAUSE).sum();
            if (energy < least) {
                least = energy;
                quietest = at + PAUSE / 2;
            }
        }
        return quietest;
    }

    int frames() {
        return levels.length;
    }

    /** All but the silence at either end, of which half a second stays. A faint recording has a lower bar. */
    Range withoutSilentEnds() {
        double bar = Math.min(SILENCE, peak(0, levels.length) * 1e-4);
        int from = 0;
        int until = levels.length;
        while (from < until && levels[from] < bar) {
            from++;
        }
        while (from < until && levels[until - 1] < bar) {
            until--;
        }
        int margin = FRAMES_PER_SECOND / 2;
        return new Range(Math.max(0, from - margin), Math.min(levels.length, until + margin));
    }

    /** How many frames of a range stand out of the noise, and come within {@code decibels} of the loudest of all. */
    long speechLike(int from, int until, int decibels) {
        double bar = Math.max(peak(0, levels.length) * Math.pow(10, -decibels / 10.0), noiseBar());
        return Arrays.stream(levels, Math.min(from, until), until)
                .filter(level -> level > bar)
                .count();
    }

    /**
     * The part of {@code range} that a word fills. Alignment gives every frame to some token, pauses included, so this
     * keeps the longest sound between pauses.
     */
    Range soundIn(Range range) {
        double peak = peak(range.from, range.until);
        double bar = Math.clamp(noiseBar(), peak * 1e-2, peak * 1e-1);
        Range longest = range;
        int most = 0;
        int count = 0;
        int start = 0;
        int last = 0;
        for (int frame = range.from; frame < range.until; frame++) {
            if (levels[frame] > bar) {
                if (count == 0 || frame - last > PAUSE) {
                    start = frame;
                    count = 0;
                }
                last = frame;
                if (++count > most) {
                    most = count;
                    longest = new Range(start, frame + 1);
                }
            }
        }
        // A soft consonant lies under the bar, but above the noise.
        double softBar = Math.max(noiseBar(), peak * 1e-4);
        int from = longest.from;
        int until = longest.until;
        while (from > Math.max(range.from, longest.from - CONSONANT) && levels[from - 1] > softBar) {
            from--;
        }
        while (until < Math.min(range.until, longest.until + CONSONANT) && levels[until] > softBar) {
            until++;
        }
        // What is left at an edge may be too short for a pause.
        return new Range(
                from - range.from < CONSONANT ? range.from : from,
                range.until - until < CONSONANT ? range.until : until);
    }

    /** 6 dB above the level that a tenth of the frames stay under. Found when first needed. */
    private double noiseBar() {
        if (Double.isNaN(noiseBar)) {
            noiseBar = 4
                    * Arrays.stream(levels)
                            .sorted()
                            .skip(levels.length / 10)
                            .findFirst()
                            .orElse(0);
        }
        return noiseBar;
    }

    private double peak(int from, int until) {
        double peak = 0;
        for (int frame = from; frame < until; frame++) {
            peak = Math.max(peak, levels[frame]);
        }
        return peak;
    }
}
