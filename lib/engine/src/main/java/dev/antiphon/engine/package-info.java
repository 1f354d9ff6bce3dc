/** Tensors, the operations that models are written in, and the threads that run them. */
@NullMarked
package dev.antiphon.engine;

import org.jspecify.annotations.NullMarked;
