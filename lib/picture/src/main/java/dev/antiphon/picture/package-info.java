/** Picture files and video, as upright and opaque pixels. */
@NullMarked
package dev.antiphon.picture;

import org.jspecify.annotations.NullMarked;
