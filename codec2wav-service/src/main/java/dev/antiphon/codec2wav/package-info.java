/** The edge of codec2wav: settings, beans and gRPC. */
@NullMarked
package dev.antiphon.codec2wav;

import org.jspecify.annotations.NullMarked;
