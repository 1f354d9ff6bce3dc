/** When an autoregressive talker's turn ends: the policies, and what they need of the text and the codec. */
@NullMarked
package dev.antiphon.talker.drain;

import org.jspecify.annotations.NullMarked;
