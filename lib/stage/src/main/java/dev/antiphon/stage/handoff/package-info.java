/** How text is cut into slices and put together again. Plain Java. */
@NullMarked
package dev.antiphon.stage.handoff;

import org.jspecify.annotations.NullMarked;
