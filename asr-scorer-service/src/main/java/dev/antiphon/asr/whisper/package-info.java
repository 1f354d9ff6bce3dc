/** Whisper on the engine: one window of speech in, its text out. */
@NullMarked
package dev.antiphon.asr.whisper;

import org.jspecify.annotations.NullMarked;
