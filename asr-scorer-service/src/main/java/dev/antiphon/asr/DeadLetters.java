package dev.antiphon.asr;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.antiphon.stage.kafka.Kafka;
import dev.antiphon.stage.kafka.Publisher;
import dev.antiphon.stage.kafka.Topic;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the records that cannot be read, as they came, with headers that say why and from where. */
final class DeadLetters implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DeadLetters.class);

    private final Kafka kafka;
    private final Publisher publisher;

    DeadLetters(Kafka kafka) {
        this.kafka = kafka;
        publisher = kafka.publisher(Topic.DEAD_LETTERS);
    }

    /** Returns once Kafka has the letter. */
    void send(ConsumerRecord<byte[], byte[]> record, String reason) throws InterruptedException, ExecutionException {
        try {
            publisher
                    .forward(record.key(), record.value(), explained(record.headers(), record, reason))
                    .get();
        } catch (ExecutionException e) {
            if (!Publisher.wasTooLarge(e)) {
                throw e;
            }
            // Otherwise one record would stop all scoring for good.
            Headers noted = explained(new RecordHeaders(), record, reason);
            add(noted, "omitted-bytes", record.serializedValueSize());
            publisher.forward(null, null, noted).get();
        }
        LOG.warn(
                "Moved the record {} of {}-{} to {}: {}",
                record.offset(),
                record.topic(),
                record.partition(),
                kafka.topic(Topic.DEAD_LETTERS),
                reason);
    }

    private static Headers explained(Headers own, ConsumerRecord<byte[], byte[]> record, String reason) {
        Headers headers = new RecordHeaders(own.toArray());
        add(headers, "reason", reason);
        add(headers, "topic", record.topic());
        add(headers, "partition", record.partition());
        add(headers, "offset", record.offset());
        return headers;
    }

    private static void add(Headers headers, String name, Object value) {
        headers.add("antiphon-" + name, value.toString().getBytes(UTF_8));
    }

    @Override
    public void close() {
        publisher.close();
    }
}
