package dev.antiphon.engine;

/**
 * The rule by which every back end draws a token.
 *
 * <p>At temperature 0 the largest logit wins, and the lowest id breaks a tie. Otherwise a token is eligible if the
 * tokens with strictly larger logits hold less than top-p of the probability, and the eligible token with the largest
 * {@code logit / temperature + noise(key, id)} wins. This Gumbel-max draw has no state, so a sequence's tokens depend
 * on its seed and never on its neighbours in a batch.
 */
public final class Sampling {
    private Sampling() {}

    /** The key for the token at {@code position} of a sequence. */
    public static int key(long seed, int position) {
        return mix(mix(mix((int) (seed >>> 32)) + (int) seed) + position);
    }

    /** Standard Gumbel noise, from about −2.8 to 16.6. */
    public static float noise(int key, int token) {
        // 23 bits, so that adding a half is exact and the value is never 0 or 1.
        float uniform = ((mix(key ^ mix(token)) >>> 9) + 0.5f) * 0x1p-23f;
        return (float) -Math.log(-Math.log(uniform));
    }

    /** MurmurHash3's finaliser. */
    private static int mix(int value) {
        int h = (value ^ (value >>> 16)) * 0x85ebca6b;
        h = (h ^ (h >>> 13)) * 0xc2b2ae35;
        return h ^ (h >>> 16);
    }
}
