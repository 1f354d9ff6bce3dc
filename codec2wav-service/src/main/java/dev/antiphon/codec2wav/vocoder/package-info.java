/** Piper's second half, HiFi-GAN: latent frames to samples. */
@NullMarked
package dev.antiphon.codec2wav.vocoder;

import org.jspecify.annotations.NullMarked;
