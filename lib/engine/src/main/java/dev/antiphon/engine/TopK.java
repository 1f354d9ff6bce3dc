package dev.antiphon.engine;

/**
 * How {@link Backend#drawCode} draws a codec's id. The logits of ids that were drawn before are first moved down by the
 * factor {@code penalty}. An id is then eligible if fewer than {@code k} have strictly larger logits, and one of those
 * wins as in {@link Sampling}.
 *
 * @param temperature 0 takes the likeliest
 */
public record TopK(int k, float temperature, float penalty) {
    public TopK {
        Shapes.require(k > 0 && temperature >= 0 && penalty > 0, "k and the penalty must be positive");
    }

    /** The columns of a tensor that has a bit for each of {@code ids}: bit {@code id % 32} of column {@code id / 32}. */
    public static int seenColumns(int ids) {
        return Math.ceilDiv(ids, Integer.SIZE);
    }

    public float penalised(float logit) {
        return logit < 0 ? logit * penalty : logit / penalty;
    }
}
