package dev.antiphon.eval.bench.power;

import java.io.IOException;

/** For one thread at a time. */
public interface Sensor {
    /** What it measures and how, for the result. */
    String name();

    /** Whether {@link #read} gives the joules used so far, rather than the watts being drawn. */
    boolean counts();

    double read() throws IOException;
}
