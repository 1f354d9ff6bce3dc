/**
 * Turns messages into text. {@link dev.antiphon.thinker.generation.Generator} is the way in; behind it one thread
 * repeats a step: the {@code TokenScheduler} picks tokens from many sequences, the {@code ModelRunner} computes them
 * together, and each sequence gets its next token.
 */
@NullMarked
package dev.antiphon.thinker.generation;

import org.jspecify.annotations.NullMarked;
