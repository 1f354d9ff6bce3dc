package dev.antiphon.audio;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/** Inputs dealt out like cards, so that those a step apart lie side by side, and each lane of a vector makes an output. */
final class Planes {
    private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;

    /** [plane][place], each with zeros for a last vector to read. */
    private final float[] dealt;
    /** Where the earliest inputs lie in {@link #dealt}: all that the first output of any run reads. */
    private final int[] places;

    private final float[] run;

    Planes(float[] input, int from, int to, int step, int taps) {
        int length = Math.ceilDiv(to - from, step) + SPECIES.length();
        dealt = new float[step * length];
        run = new float[length];
        for (int plane = 0; plane < step; plane++) {
            for (int i = from + plane, place = plane * length; i < to; i += step) {
                dealt[place++] = input[i];
            }
        }
        places = new int[step + taps];
        for (int i = 0; i < places.length; i++) {
            places[i] = i < step ? i * length : places[i - step] + 1;
        }
    }

    /**
     * What {@link PolyphaseFilter#apply} gives, to the bit, at {@code count} inputs a step apart. The first of them is at
     * most a step from the start. The next call overwrites the result.
     */
    float[] apply(float[] taps, int first, int count) {
        for (int at = 0; at < count; at += SPECIES.length()) {
            fillVector(taps, first, at);
        }
        return run;
    }

    private void fillVector(float[] taps, int first, int at) {
        FloatVector a = FloatVector.zero(SPECIES);
        FloatVector b = a;
        FloatVector c = a;
        FloatVector d = a;
        for (int i = 0; i < taps.length; i += 4) {
            a = a.add(FloatVector.fromArray(SPECIES, dealt, places[first + i] + at)
                    .mul(taps[i]));
            b = b.add(FloatVector.fromArray(SPECIES, dealt, places[first + i + 1] + at)
                    .mul(taps[i + 1]));
            c = c.add(FloatVector.fromArray(SPECIES, dealt, places[first + i + 2] + at)
                    .mul(taps[i + 2]));
            d = d.add(FloatVector.fromArray(SPECIES, dealt, places[first + i + 3] + at)
                    .mul(taps[i + 3]));
        }
        a.add(b).add(c.add(d)).intoArray(run, at);
    }
}
