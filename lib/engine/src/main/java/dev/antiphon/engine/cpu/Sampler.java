package dev.antiphon.engine.cpu;

import static dev.antiphon.engine.cpu.Memory.FLOAT_BYTES;
import static dev.antiphon.engine.cpu.Memory.LANES;
import static dev.antiphon.engine.cpu.Memory.get;

import dev.antiphon.engine.Sampling;

/**
 * Draws from one row of logits by the rule of {@link Sampling}, without sorting: it draws from all tokens, and draws
 * again from the likelier ones in the rare case that the winner lies outside top-p.
 */
record Sampler(long logits, int count, float temperature, float topP, int key) {
    private static final float LARGEST_NOISE = 16.7f;

    int draw() {
        float max = Rows.max(logits, count);
        int likeliest = 0;
        while (likeliest < count - 1 && logit(likeliest) < max) {
            likeliest++;
        }
        if (temperature <= 0) {
            return likeliest;
        }
        int winner = drawAbove(Float.NEGATIVE_INFINITY, likeliest);
        while (topP < 1 && logit(winner) < max && shareAbove(logit(winner), max) >= topP) {
            winner = drawAbove(logit(winner), likeliest);
        }
        return winner;
    }

    private int drawAbove(float floor, int likeliest) {
        float max = logit(likeliest);
        int winner = likeliest;
        float best = Sampling.noise(key, likeliest);
        for (int token = 0; token < count; token++) {
            float score = (logit(token) - max) / temperature;
            // Most tokens could not win with any noise, and are spared its two logarithms.
            if (score + LARGEST_NOISE > best && logit(token) > floor) {
                score += Sampling.noise(key, token);
                if (score > best) {
                    best = score;
                    winner = token;
                }
            }
        }
        return winner;
    }

    /** The probability held by the tokens whose logits are larger than {@code floor}. */
    private float shareAbove(float floor, float max) {
        int padded = Memory.roundUp(count, LANES);
        long weights = Scratch.of(padded * FLOAT_BYTES);
        Memory.copy(logits, weights, count);
        Activations.exp(weights, max, 1 / temperature, padded);
        float above = 0;
        for (int token = 0; token < count; token++) {
            if (logit(token) > floor) {
                above += get(weights + token * FLOAT_BYTES);
            }
        }
        return above / Rows.sum(weights, count);
    }

    private float logit(int token) {
        return get(logits + token * FLOAT_BYTES);
    }
}
