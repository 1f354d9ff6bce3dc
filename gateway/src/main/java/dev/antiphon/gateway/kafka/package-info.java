/** What the gateway publishes. */
@NullMarked
package dev.antiphon.gateway.kafka;

import org.jspecify.annotations.NullMarked;
