/**
 * Qwen3-TTS: a transformer draws each frame's first code from the text and the frames so far, and a smaller one, the
 * predictor, draws the frame's other codes.
 */
@NullMarked
package dev.antiphon.talker.qwen;

import org.jspecify.annotations.NullMarked;
