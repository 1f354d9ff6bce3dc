/** Mono audio: PCM, WAV files and resampling. */
@NullMarked
package dev.antiphon.audio;

import org.jspecify.annotations.NullMarked;
