/** A stage's side of a gRPC stream, as blocking code. */
@NullMarked
package dev.antiphon.stage.grpc;

import org.jspecify.annotations.NullMarked;
