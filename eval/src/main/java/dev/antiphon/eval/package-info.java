/** Evaluation jobs: clients of the public API and the scored topic. */
@NullMarked
package dev.antiphon.eval;

import org.jspecify.annotations.NullMarked;
