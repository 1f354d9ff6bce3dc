/** Calibrates thresholds from repeated runs, and gates a later run on them. */
@NullMarked
package dev.antiphon.eval.gate;

import org.jspecify.annotations.NullMarked;
