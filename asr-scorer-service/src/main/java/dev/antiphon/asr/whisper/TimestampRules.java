package dev.antiphon.asr.whisper;

import java.util.Arrays;
import java.util.List;

/** Keeps a decoding to segments that each have a start, some text and a later end, and that never go back in time. */
final class TimestampRules {
    /** One second, as in Whisper's training. */
    private static final int LATEST_FIRST_START = 50;

    private TimestampRules() {}

    /** Rules out whatever may not follow {@code tokens}. */
    static void apply(float[] logits, List<Integer> tokens, Vocabulary vocabulary) {
        int zero = vocabulary.firstTimestamp();
        int count = tokens.size();
        if (count == 0) {
            forbid(logits, 0, zero);
            forbid(logits, zero + LATEST_FIRST_START + 1, logits.length);
            return;
        }
        forbid(logits, vocabulary.end() + 1, zero);
        int latest = tokens.stream().mapToInt(Integer::intValue).max().orElseThrow();
        if (tokens.getLast() < zero) {
            forbid(logits, zero, latest + 1);
        } else if (count == 1 || tokens.get(count - 2) >= zero) {
            forbid(logits, zero, logits.length);
            return;
        } else {
            forbid(logits, 0, vocabulary.end());
            forbid(logits, zero, latest);
        }
        // Neighbouring timestamps share one guess, so they are weighed together against the best other token.
        if (Logits.logSumExp(logits, zero, logits.length) > logits[Logits.likeliest(logits, zero)]) {
            forbid(logits, 0, zero);
        }
    }

    private static void forbid(float[] logits, int from, int until) {
        Arrays.fill(logits, Math.min(from, until), until, Float.NEGATIVE_INFINITY);
    }
}
