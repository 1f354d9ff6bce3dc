/** Putting spoken turns together from their parts, and knowing what may be committed. Plain Java. */
@NullMarked
package dev.antiphon.asr.scoring;

import org.jspecify.annotations.NullMarked;
