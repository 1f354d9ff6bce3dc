/** The edge of the recogniser and the scorer: gRPC, Kafka and settings. */
@NullMarked
package dev.antiphon.asr;

import org.jspecify.annotations.NullMarked;
