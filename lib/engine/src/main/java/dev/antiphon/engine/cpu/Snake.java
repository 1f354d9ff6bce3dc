package dev.antiphon.engine.cpu;

import static dev.antiphon.engine.cpu.Memory.ALL;
import static dev.antiphon.engine.cpu.Memory.FLOATS;
import static dev.antiphon.engine.cpu.Memory.FLOAT_BYTES;
import static dev.antiphon.engine.cpu.Memory.LANES;
import static dev.antiphon.engine.cpu.Memory.ORDER;
import static dev.antiphon.engine.cpu.Memory.get;
import static dev.antiphon.engine.cpu.Memory.set;
import static jdk.incubator.vector.FloatVector.fromMemorySegment;

import jdk.incubator.vector.FloatVector;

/** The kernel that needs a sine. */
final class Snake {
    private static final float HALF_TURNS_PER_RADIAN = (float) (1 / Math.PI);

    private Snake() {}

    /** {@code to = x + gain · sin²(frequency · x)}, for any {@code n}. */
    static void apply(long x, long frequencies, long gains, long to, int n) {
        int i = 0;
        for (; i <= n - LANES; i += LANES) {
            long at = i * FLOAT_BYTES;
            FloatVector v = fromMemorySegment(FLOATS, ALL, x + at, ORDER);
            FloatVector halfTurns = v.mul(fromMemorySegment(FLOATS, ALL, frequencies + at, ORDER))
                    .mul(HALF_TURNS_PER_RADIAN);
            // The square repeats every half turn.
            FloatVector f = halfTurns.sub(halfTurns.add(Activations.ROUNDER).sub(Activations.ROUNDER));
            FloatVector square = f.mul(f);
            // The Taylor series of sin(πf), for f within a half of zero.
            FloatVector p = square.fma(-7.370431e-3f, 8.214589e-2f);
            p = p.fma(square, FloatVector.broadcast(FLOATS, -0.5992645f));
            p = p.fma(square, FloatVector.broadcast(FLOATS, 2.550164f));
            p = p.fma(square, FloatVector.broadcast(FLOATS, -5.1677127f));
            p = p.fma(square, FloatVector.broadcast(FLOATS, (float) Math.PI));
            p.mul(p)
                    .mul(square)
                    .fma(fromMemorySegment(FLOATS, ALL, gains + at, ORDER), v)
                    .intoMemorySegment(ALL, to + at, ORDER);
        }
        for (long at = i * FLOAT_BYTES; at < n * FLOAT_BYTES; at += FLOAT_BYTES) {
            float v = get(x + at);
            float sine = (float) Math.sin(v * get(frequencies + at));
            set(to + at, v + get(gains + at) * sine * sine);
        }
    }
}
