/** Word error rates of many utterances together. */
@NullMarked
package dev.antiphon.eval.wer;

import org.jspecify.annotations.NullMarked;
