package dev.antiphon.asr;

import dev.antiphon.asr.scoring.PartitionLedger;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;

/**
 * Counts the records of a scorer's partitions that it has not finished with. The consumer's own figure would leave out
 * those that it has fetched, and stand still during a score.
 */
final class Backlog {
    private static final Duration PERIOD = Duration.ofSeconds(2);
    private static final Duration PATIENCE = Duration.ofMillis(500);

    private long askedAt = System.nanoTime() - PERIOD.toNanos();

    /** For the consumer's thread. Empty if it was counted a moment ago, or Kafka does not answer. */
    OptionalLong count(Consumer<?, ?> consumer, Map<TopicPartition, ? extends PartitionLedger<?>> ledgers) {
        if (System.nanoTime() - askedAt < PERIOD.toNanos()) {
            return OptionalLong.empty();
        }
        askedAt = System.nanoTime();
        try {
            long records = 0;
            for (var end : consumer.endOffsets(consumer.assignment(), PATIENCE).entrySet()) {
                PartitionLedger<?> ledger = ledgers.get(end.getKey());
                long done = ledger == null ? consumer.position(end.getKey(), PATIENCE) : ledger.committableOffset();
                records += Math.max(0, end.getValue() - done);
            }
            return OptionalLong.of(records);
        } catch (RetriableException e) {
            return OptionalLong.empty();
        }
    }
}
