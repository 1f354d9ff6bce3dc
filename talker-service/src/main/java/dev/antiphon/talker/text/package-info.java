/** How a turn's text is gathered into phrases. */
@NullMarked
package dev.antiphon.talker.text;

import org.jspecify.annotations.NullMarked;
