package dev.antiphon.engine.cpu;

import static dev.antiphon.engine.cpu.Memory.FLOAT_BYTES;

/** The likeliest tokens of one row of logits, and their log-probabilities. */
record Ranking(long logits, int count) {
    /** Writes {@code 1 + top} ids and as many floats: for {@code drawn}, then for the likeliest. */
    void write(int drawn, int top, long tokens, long out) {
        float max = Rows.max(logits, count);
        float logTotal = logTotal(max);
        int[] likeliest = likeliest(top);
        for (int i = 0; i <= top; i++) {
            int token = i == 0 ? drawn : likeliest[i - 1];
            Memory.setInt(tokens + i * FLOAT_BYTES, token);
            Memory.set(out + i * FLOAT_BYTES, logit(token) - max - logTotal);
        }
    }

    private float logTotal(float max) {
        int padded = Memory.roundUp(count, Memory.LANES);
        long weights = Scratch.of(padded * FLOAT_BYTES);
        Memory.copy(logits, weights, count);
        Activations.exp(weights, max, 1, padded);
        // The largest weight is 1, so rounding alone could take the total under it, and a probability over 1.
        return (float) Math.log(Math.max(1, Rows.sum(weights, count)));
    }

    /** An insertion sort, which all but a few tokens leave after one comparison. */
    private int[] likeliest(int top) {
        int[] ranked = new int[top];
        for (int token = 0; token < count; token++) {
            int place = Math.min(token, top);
            for (; place > 0 && logit(ranked[place - 1]) < logit(token); place--) {
                if (place < top) {
                    ranked[place] = ranked[place - 1];
                }
            }
            if (place < top) {
                ranked[place] = token;
            }
        }
        return ranked;
    }

    private float logit(int token) {
        return Memory.get(logits + token * FLOAT_BYTES);
    }
}
