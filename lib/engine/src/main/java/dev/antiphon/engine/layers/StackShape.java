package dev.antiphon.engine.layers;

/**
 * The sizes of a {@link DecoderStack}.
 *
 * @param normalisesHeads whether queries and keys are normalised before they are rotated, as in Qwen3
 * @param biasedHeads whether queries, keys and values must have a bias, as in Qwen2
 */
public record StackShape(
        int layers,
        int width,
        int feedForward,
        int heads,
        int kvHeads,
        int headSize,
        float normEpsilon,
        Rotary rotary,
        boolean normalisesHeads,
        boolean biasedHeads) {

    public int queryWidth() {
        return heads * headSize;
    }

    public int kvWidth() {
        return kvHeads * headSize;
    }
}
