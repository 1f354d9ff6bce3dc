package dev.antiphon.engine.layers;

import dev.antiphon.engine.HostMatrix;

/**
 * The frequencies of rotary position embedding. Llama 3 stretches its context by slowing down, by {@code factor}, those
 * that turn fewer than {@code lowTurns} times over the context that it was first trained on, and blends up to {@code
 * highTurns}. A factor of 1 leaves them all alone.
 */
public record Rotary(double base, double factor, double lowTurns, double highTurns, int trainedPositions) {
    public static Rotary unscaled(double base) {
        return new Rotary(base, 1, 1, 4, 1);
    }

    /** [positions × headSize]: each position's cosines, then its sines. */
    public HostMatrix angles(int positions, int headSize) {
        int half = headSize / 2;
        float[] table = new float[positions * headSize];
        for (int i = 0; i < half; i++) {
            double frequency = Math.pow(base, -(double) i / half);
            double turns = trainedPositions * frequency / (2 * Math.PI);
            double kept = Math.clamp((turns - lowTurns) / (highTurns - lowTurns), 0, 1);
            double scaled = frequency * (kept + (1 - kept) / factor);
            for (int position = 0; position < positions; position++) {
                table[position * headSize + i] = (float) Math.cos(position * scaled);
                table[position * headSize + half + i] = (float) Math.sin(position * scaled);
            }
        }
        return HostMatrix.of(positions, headSize, table);
    }
}
