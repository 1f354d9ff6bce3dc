/** Speech for text that a client sends as it comes. */
@NullMarked
package dev.antiphon.gateway.dictation;

import org.jspecify.annotations.NullMarked;
