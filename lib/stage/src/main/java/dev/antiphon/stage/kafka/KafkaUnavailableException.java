package dev.antiphon.stage.kafka;

import org.jspecify.annotations.Nullable;

/** Kafka did not take a record, or cannot be read. Trying again later may work. */
public final class KafkaUnavailableException extends RuntimeException {
    private static final long serialVersionUID = 1;

    KafkaUnavailableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
