/** Readers of the published data sets. */
@NullMarked
package dev.antiphon.eval.data;

import org.jspecify.annotations.NullMarked;
