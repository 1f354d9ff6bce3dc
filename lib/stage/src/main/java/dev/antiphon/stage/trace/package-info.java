/** Which turn a thread works for, as its log lines and spans say. Only the {@code Otlp} classes use OpenTelemetry. */
@NullMarked
package dev.antiphon.stage.trace;

import org.jspecify.annotations.NullMarked;
