package dev.antiphon.stage.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.MessageLite;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Publishes to one topic, in order, without ever making its caller wait: Kafka's own producer blocks while it lacks
 * metadata or room, so a thread of this class calls it. Safe to share.
 */
public final class Publisher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Publisher.class);
    private static final int MAX_QUEUED_BYTES = 64 << 20;
    private static final Duration IDLE_POLL = Duration.ofMillis(100);

    private record Pending(
            ProducerRecord<byte[], byte[]> record, int bytes, long deadline, CompletableFuture<Void> stored) {}

    private final Kafka kafka;
    private final Topic kind;
    private final String topic;
    private final Duration patience;
    private final BlockingQueue<Pending> queue = new LinkedBlockingQueue<>();
    private final Semaphore room = new Semaphore(MAX_QUEUED_BYTES);
    private final Thread thread;
    private volatile boolean closed;

    // Of the thread alone.
    private @Nullable Producer<byte[], byte[]> producer;
    private Optional<Uuid> producerIncarnation = Optional.empty();

    Publisher(Kafka kafka, Topic kind, Duration patience) {
        this.kafka = kafka;
        this.kind = kind;
        topic = kafka.topic(kind);
        this.patience = patience;
        thread = Thread.ofPlatform().name(topic + "-publisher").daemon().start(this::run);
    }

    /**
     * Queues a record for the partition of its key.
     *
     * @return completes once Kafka has the record, or in bounded time with a {@link KafkaUnavailableException}; what
     *     depends on it may run on Kafka's network thread, and must not block
     */
    public CompletableFuture<Void> publish(String key, MessageLite value) {
        return publish(null, key, value);
    }

    /** The same for a record that is passed on as it came. */
    public CompletableFuture<Void> forward(byte @Nullable [] key, byte @Nullable [] value, Iterable<Header> headers) {
        return enqueue(new ProducerRecord<>(topic, null, key, value, headers));
    }

    CompletableFuture<Void> publish(@Nullable Integer partition, String key, MessageLite value) {
        return enqueue(new ProducerRecord<>(
                topic, partition, key.getBytes(UTF_8), value.toByteArray(), TraceHeaders.current()));
    }

    private CompletableFuture<Void> enqueue(ProducerRecord<byte[], byte[]> record) {
        Pending pending = new Pending(
                record,
                record.value() == null ? 0 : record.value().length,
                System.nanoTime() + patience.toNanos(),
                new CompletableFuture<>());
        synchronized (queue) {
            if (!closed && room.tryAcquire(pending.bytes)) {
                queue.add(pending);
                return pending.stored;
            }
        }
        fail(pending, closed ? "the service is stopping" : "too many records are waiting", null);
        return pending.stored;
    }

    /** Whether a record failed for its size, so that sending it again is of no use. */
    public static boolean wasTooLarge(ExecutionException failure) {
        return failure.getCause() instanceof KafkaUnavailableException refusal
                && refusal.getCause() instanceof RecordTooLargeException;
    }

    private void run() {
        try {
            while (!closed || !queue.isEmpty()) {
                connect();
                Pending pending = queue.poll(IDLE_POLL.toMillis(), TimeUnit.MILLISECONDS);
                if (pending != null) {
                    room.release(pending.bytes);
                    send(pending);
                }
            }
        } catch (InterruptedException e) {
            LOG.debug("Stopped before all of {} was published", topic, e);
        } finally {
            queue.forEach(pending -> fail(pending, "the service is stopping", null));
            disconnect(Duration.ofSeconds(1));
        }
    }

    /** Connects ahead of the first record, which would otherwise wait for it. */
    private void connect() {
        Optional<Uuid> incarnation = kafka.incarnation(kind);
        if (incarnation.isEmpty() || incarnation.equals(producerIncarnation)) {
            return;
        }
        disconnect(Duration.ZERO);
        try {
            producer = kafka.producer(topic, patience);
            producerIncarnation = incarnation;
            producer.partitionsFor(topic);
        } catch (KafkaException e) {
            LOG.debug("Cannot connect to {} yet", topic, e);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback has the outcome.
    private void send(Pending pending) throws InterruptedException {
        try {
            // Sending before the topic exists would let the broker make it, with the wrong partitions and limits.
            boolean ready = kafka.awaitReady(Duration.ofNanos(pending.deadline - System.nanoTime()));
            connect();
            if (!ready || producer == null) {
                fail(pending, kafka.problem().map(Problem::summary).orElse("it does not answer"), null);
                return;
            }
            producer.send(pending.record, (_, error) -> {
                if (error == null) {
                    pending.stored.complete(null);
                } else {
                    fail(pending, String.valueOf(error.getMessage()), error);
                }
            });
        } catch (InterruptedException e) {
            fail(pending, "the service is stopping", e);
            throw e;
        } catch (RuntimeException e) {
            fail(pending, String.valueOf(e.getMessage()), e);
            disconnect(Duration.ZERO);
        }
    }

    private void fail(Pending pending, String reason, @Nullable Throwable cause) {
        pending.stored.completeExceptionally(new KafkaUnavailableException(
                "Kafka at " + kafka.address() + " did not take a record for " + topic + ": " + reason, cause));
    }

    private void disconnect(Duration grace) {
        try {
            if (producer != null) {
                producer.close(grace);
            }
        } catch (KafkaException e) {
            LOG.debug("The producer of {} did not close cleanly", topic, e);
        }
        producer = null;
        producerIncarnation = Optional.empty();
    }

    /** Gives what is queued a moment to leave. */
    @Override
    public void close() {
        synchronized (queue) {
            closed = true;
        }
        Threads.stop(thread, Duration.ofSeconds(2));
    }
}
