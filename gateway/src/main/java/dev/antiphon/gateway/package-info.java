/** The public API. It owns each turn, and is the only gRPC client. */
@NullMarked
package dev.antiphon.gateway;

import org.jspecify.annotations.NullMarked;
