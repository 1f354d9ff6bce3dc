/** Finds where a caller's turns begin and end in their audio. Plain Java; start at {@link Microphone}. */
@NullMarked
package dev.antiphon.gateway.listening;

import org.jspecify.annotations.NullMarked;
