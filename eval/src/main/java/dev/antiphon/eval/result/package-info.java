/** What a run finds, as it is stored. */
@NullMarked
package dev.antiphon.eval.result;

import org.jspecify.annotations.NullMarked;
