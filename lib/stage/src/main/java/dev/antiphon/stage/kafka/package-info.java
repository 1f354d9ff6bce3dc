/** Topics, producers and the two ends of the handoff. */
@NullMarked
package dev.antiphon.stage.kafka;

import org.jspecify.annotations.NullMarked;
