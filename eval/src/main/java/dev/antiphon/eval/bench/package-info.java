/** Sweeps of load against any OpenAI-compatible server. */
@NullMarked
package dev.antiphon.eval.bench;

import org.jspecify.annotations.NullMarked;
