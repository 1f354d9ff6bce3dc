package dev.antiphon.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

/** Compares audio. */
public final class Waveforms {
    private Waveforms() {}

    /** Fails the test if the lengths differ, or a sample is not a number. */
    public static double largestDifference(float[] actual, float[] expected) {
        assertEquals(expected.length, actual.length, "samples");
        double largest = 0;
        for (int i = 0; i < actual.length; i++) {
            largest = Math.max(largest, Math.abs(actual[i] - expected[i]));
        }
        assertFalse(Double.isNaN(largest), "a sample is not a number");
        return largest;
    }
}
