/** How the listener's credit paces a stage. Plain Java. */
@NullMarked
package dev.antiphon.stage.flow;

import org.jspecify.annotations.NullMarked;
