/** The transformer layers that the thinker and the autoregressive talker share. */
@NullMarked
package dev.antiphon.engine.layers;

import org.jspecify.annotations.NullMarked;
