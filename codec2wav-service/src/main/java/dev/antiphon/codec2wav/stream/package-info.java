/** How streams are cut into chunks and take turns at the vocoder. */
@NullMarked
package dev.antiphon.codec2wav.stream;

import org.jspecify.annotations.NullMarked;
