package dev.antiphon.asr.whisper;

import java.util.List;

/** Questions about a row of logits, or about its first {@code count} entries. */
final class Logits {
    /** A whole vocabulary this far below the best token adds a ten-thousandth to its probability. */
    private static final float NEGLIGIBLE = 20;

    private Logits() {}

    /** The lowest id breaks a tie. */
    static int likeliest(float[] logits, int count) {
        int best = 0;
        float bestLogit = logits[0];
        for (int token = 1; token < count; token++) {
            if (logits[token] > bestLogit) {
                best = token;
                bestLogit = logits[token];
            }
        }
        return best;
    }

    static double logProbability(float[] logits, int count, int token) {
        return logits[token] - logSumExp(logits, 0, count);
    }

    static double logSumExp(float[] logits, int from, int until) {
        float largest = Float.NEGATIVE_INFINITY;
        for (int i = from; i < until; i++) {
            largest = Math.max(largest, logits[i]);
        }
        double sum = 0;
        for (int i = from; i < until; i++) {
            if (logits[i] > largest - NEGLIGIBLE) {
                sum += Math.exp(logits[i] - largest);
            }
        }
        return largest + Math.log(sum);
    }

    /** Samples a token from the whole row. {@code uniform} is a random number from 0 to 1. */
    static int draw(float[] logits, double temperature, double uniform) {
        int best = likeliest(logits, logits.length);
        double[] sums = new double[logits.length];
        double sum = 0;
        for (int token = 0; token < logits.length; token++) {
            double exponent = (logits[token] - logits[best]) / temperature;
            sum += exponent > -NEGLIGIBLE ? Math.exp(exponent) : 0;
            sums[token] = sum;
        }
        for (int token = 0; token < logits.length; token++) {
            if (sums[token] > uniform * sum) {
                return token;
            }
        }
        return best;
    }

    static void suppress(float[] logits, List<Integer> tokens) {
        for (int token : tokens) {
            logits[token] = Float.NEGATIVE_INFINITY;
        }
    }
}
