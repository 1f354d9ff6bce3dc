/** One real Kafka broker for tests, which can be stopped, frozen and started again at one address. */
@NullMarked
package dev.antiphon.testing.kafka;

import org.jspecify.annotations.NullMarked;
