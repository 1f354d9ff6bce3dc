/** The decoder of Qwen3-TTS's 12 Hz codec. */
@NullMarked
package dev.antiphon.codec2wav.qwen;

import org.jspecify.annotations.NullMarked;
