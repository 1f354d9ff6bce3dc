/** A turn from its request to its one ending, whatever protocol drives it. Plain Java. */
@NullMarked
package dev.antiphon.gateway.turn;

import org.jspecify.annotations.NullMarked;
