/** Piper's first half: phonemes to latent frames, one phrase at a time. */
@NullMarked
package dev.antiphon.talker.piper;

import org.jspecify.annotations.NullMarked;
