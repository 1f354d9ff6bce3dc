/** A client of the gateway and of the scored topic. */
@NullMarked
package dev.antiphon.eval.client;

import org.jspecify.annotations.NullMarked;
