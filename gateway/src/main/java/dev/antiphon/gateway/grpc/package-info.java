/** The stages' replicas, and a turn's streams to them. */
@NullMarked
package dev.antiphon.gateway.grpc;

import org.jspecify.annotations.NullMarked;
