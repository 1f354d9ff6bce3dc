/** The thinker's edge: its settings and its gRPC service. */
@NullMarked
package dev.antiphon.thinker;

import org.jspecify.annotations.NullMarked;
