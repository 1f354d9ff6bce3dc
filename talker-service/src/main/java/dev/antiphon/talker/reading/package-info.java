/** How written text is read aloud: what is said for numbers, signs and abbreviations, and what is not said at all. */
@NullMarked
package dev.antiphon.talker.reading;

import org.jspecify.annotations.NullMarked;
