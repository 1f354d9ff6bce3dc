package dev.antiphon.eval.gate;

import java.util.Locale;

/** What a calibration does to the thresholds file. */
public enum Policy {
    /** Writes nothing. */
    REPORT,
    /** Applies all. */
    FULL,
    /** Applies speed that tightens, and asks about the rest. */
    SMART;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
