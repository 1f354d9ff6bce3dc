/**
 * The CPU back end: Vector API kernels over native memory.
 *
 * <p>No kernel passes a vector to a method of ours, not even to load or store it. Once a method has grown large, C2
 * inlines only the JDK's own, and a vector that crosses a call is boxed. Kernels that build on one another do so through
 * a scratch buffer instead.
 */
@NullMarked
package dev.antiphon.engine.cpu;

import org.jspecify.annotations.NullMarked;
