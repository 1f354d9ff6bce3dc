/** Speech of any length, cut into windows that take turns at the model. Plain Java. */
@NullMarked
package dev.antiphon.asr.recognition;

import org.jspecify.annotations.NullMarked;
