/** Runs a data set against a server. */
@NullMarked
package dev.antiphon.eval.suite;

import org.jspecify.annotations.NullMarked;
