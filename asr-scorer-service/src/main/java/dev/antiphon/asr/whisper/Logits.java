package dev.antiphon.asr.whisper;

/** Questions about the first {@code count} entries of a row of logits. */
final class Logits {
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
        float largest = logits[likeliest(logits, count)];
        double sum = 0;
        for (int i = 0; i < count; i++) {
            sum += Math.exp(logits[i] - largest);
        }
        return logits[token] - largest - Math.log(sum);
    }
}
