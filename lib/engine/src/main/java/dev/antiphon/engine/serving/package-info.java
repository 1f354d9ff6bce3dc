/** Continuous batching over paged KV, for any model that writes a position at a time. Nothing here touches a tensor. */
@NullMarked
package dev.antiphon.engine.serving;

import org.jspecify.annotations.NullMarked;
