/** Sentence ends, and the scoring of a transcript against its text. */
@NullMarked
package dev.antiphon.text;

import org.jspecify.annotations.NullMarked;
