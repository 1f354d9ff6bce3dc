/** Reads the energy that a GPU or processor uses. */
@NullMarked
package dev.antiphon.eval.bench.power;

import org.jspecify.annotations.NullMarked;
