/** Phrases to phonemes, through espeak-ng. */
@NullMarked
package dev.antiphon.talker.phonemes;

import org.jspecify.annotations.NullMarked;
