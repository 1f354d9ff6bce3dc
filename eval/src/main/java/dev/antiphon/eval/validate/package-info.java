/** Runs the same cases on each back end, each time on a fresh server. */
@NullMarked
package dev.antiphon.eval.validate;

import org.jspecify.annotations.NullMarked;
