package dev.antiphon.asr.whisper;

import java.util.Arrays;

/** Dynamic time warping: the path through tokens and frames, never going back in either, that gathers most weight. */
final class TimeWarp {
    private static final byte BOTH = 0;
    private static final byte NEXT_TOKEN = 1;
    private static final byte NEXT_FRAME = 2;

    private TimeWarp() {}

    /** The frame at which the path reaches each token. {@code weights} is [tokens × frames]. */
    static int[] firstFrames(float[][] weights) {
        int frames = weights[0].length;
        byte[][] steps = new byte[weights.length][frames];
        // The best sums for the token before and for this one. Entry 0 stands before the first frame.
        double[] before = new double[frames + 1];
        double[] sums = new double[frames + 1];
        Arrays.fill(before, 1, frames + 1, Double.NEGATIVE_INFINITY);
        for (int token = 0; token < weights.length; token++) {
            sums[0] = Double.NEGATIVE_INFINITY;
            for (int frame = 0; frame < frames; frame++) {
                double best = Math.max(before[frame], Math.max(before[frame + 1], sums[frame]));
                steps[token][frame] = best == before[frame] ? BOTH : best == sums[frame] ? NEXT_FRAME : NEXT_TOKEN;
                sums[frame + 1] = best + weights[token][frame];
            }
            double[] spare = before;
            before = sums;
            sums = spare;
        }

        int[] firstFrames = new int[weights.length];
        for (int token = weights.length - 1, frame = frames - 1; token >= 0 && frame >= 0; ) {
            firstFrames[token] = frame;
            byte step = steps[token][frame];
            token -= step == NEXT_FRAME ? 0 : 1;
            frame -= step == NEXT_TOKEN ? 0 : 1;
        }
        return firstFrames;
    }
}
