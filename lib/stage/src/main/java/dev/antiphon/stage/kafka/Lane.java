package dev.antiphon.stage.kafka;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.antiphon.stage.handoff.HandoffException;
import dev.antiphon.stage.handoff.TurnText;
import dev.antiphon.v1.Attempt;
import dev.antiphon.v1.Handoff;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The reading end of the handoff: one partition, which a talker assigns itself. There is no consumer group, because a
 * rebalance would stall live speech. Talkers may share a lane, since each takes only the attempts that it has opened.
 */
public final class Lane implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Lane.class);
    private static final Duration POLL = Duration.ofMillis(200);

    /** The gateway may see Kafka a moment before this reader has found its place. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    /** One attempt's claim on the lane. */
    public final class Turn implements AutoCloseable {
        private final Attempt attempt;
        private final int lane;
        private final TurnText text = new TurnText();
        private final Receipt receipt = new Receipt();

        private Turn(Attempt attempt, int lane) {
            this.attempt = attempt;
            this.lane = lane;
        }

        /** The partition to name to the gateway. Whatever is published to it from now on is read. */
        public int lane() {
            return lane;
        }

        public TurnText text() {
            return text;
        }

        @Override
        public void close() {
            turns.remove(attempt, this);
            receipt.end();
        }
    }

    private final Kafka kafka;
    private final Map<Attempt, Turn> turns = new ConcurrentHashMap<>();
    private final LongConsumer delays;
    private final Thread thread;
    private volatile boolean closed;
    /** Null until the reader stands at the partition's end. */
    private @Nullable Integer partition;

    private Optional<Uuid> incarnation = Optional.empty();

    public Lane(Kafka kafka) {
        this(kafka, _ -> {});
    }

    /** @param delays takes the milliseconds that each of its turns' records was on its way */
    public Lane(Kafka kafka, LongConsumer delays) {
        this.delays = delays;
        this.kafka = kafka;
        thread = Thread.ofPlatform().name("lane-reader").daemon().start(this::run);
    }

    /**
     * Starts collecting the attempt's text.
     *
     * @throws KafkaUnavailableException if the lane cannot be read
     */
    public synchronized Turn open(Attempt attempt) throws InterruptedException {
        long start = System.nanoTime();
        while (partition == null || isMadeAnew() || kafka.isHopeless(Duration.ZERO)) {
            Duration waited = Duration.ofNanos(System.nanoTime() - start);
            if (kafka.isHopeless(waited) || waited.compareTo(PATIENCE) > 0) {
                throw kafka.unavailable();
            }
            TimeUnit.MILLISECONDS.timedWait(this, POLL.toMillis() / 2);
        }
        Turn turn = new Turn(attempt, partition);
        if (turns.putIfAbsent(attempt, turn) != null) {
            throw new HandoffException("attempt " + attempt.getAttemptId() + " is already open on this talker");
        }
        return turn;
    }

    private void run() {
        try {
            while (!closed) {
                try {
                    if (kafka.awaitReady(POLL)) {
                        read();
                    }
                } catch (KafkaException e) {
                    LOG.debug("Cannot read the lane", e);
                    Thread.sleep(POLL);
                }
            }
        } catch (InterruptedException e) {
            LOG.debug("Stopped while waiting for Kafka", e);
        }
    }

    /** Reads through an outage, from where it was, but starts again if the topic has been made anew. */
    private void read() {
        Optional<Uuid> reading = kafka.incarnation(Topic.HANDOFF);
        if (reading.isEmpty()) {
            return;
        }
        Consumer<String, byte[]> consumer = kafka.consumer("lane", Map.of());
        try {
            named(standAtEnd(consumer), reading);
            while (!closed && !isMadeAnew()) {
                consumer.poll(POLL).forEach(this::deliver);
            }
        } finally {
            lost();
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    private int standAtEnd(Consumer<String, byte[]> consumer) {
        String topic = kafka.topic(Topic.HANDOFF);
        int lanes = consumer.partitionsFor(topic, PATIENCE).size();
        if (lanes == 0) {
            throw new KafkaException(topic + " has no partitions yet");
        }
        TopicPartition lane =
                new TopicPartition(topic, ThreadLocalRandom.current().nextInt(lanes));
        consumer.assign(List.of(lane));
        consumer.seekToEnd(List.of(lane));
        // Seeking is lazy. Left to the first poll, it could pass over the first turn's slices.
        consumer.position(lane, PATIENCE);
        return lane.partition();
    }

    private synchronized boolean isMadeAnew() {
        return !kafka.incarnation(Topic.HANDOFF).or(() -> incarnation).equals(incarnation);
    }

    private synchronized void named(int lane, Optional<Uuid> reading) {
        incarnation = reading;
        partition = lane;
        notifyAll();
    }

    private synchronized void lost() {
        partition = null;
        turns.values().forEach(turn -> turn.text.fail("the talker lost its place in Kafka"));
    }

    private void deliver(ConsumerRecord<String, byte[]> record) {
        Handoff handoff;
        try {
            handoff = Handoff.parseFrom(record.value() == null ? new byte[0] : record.value());
        } catch (InvalidProtocolBufferException e) {
            // If it was some turn's slice, that turn fails on the gap.
            LOG.warn("Record {} of {} is not a handoff: {}", record.offset(), record.topic(), e.getMessage());
            return;
        }
        Turn turn = turns.get(handoff.getAttempt());
        if (turn == null) {
            return;
        }
        turn.receipt.add(record, handoff.hasEnd());
        delays.accept(Math.max(0, System.currentTimeMillis() - record.timestamp()));
        RecordFormat.refusal(handoff.getFormatVersion()).ifPresent(turn.text::fail);
        if (handoff.hasSlice()) {
            turn.text.slice(
                    Integer.toUnsignedLong(handoff.getSlice().getOffset()),
                    handoff.getSlice().getText());
        } else if (handoff.hasEnd()) {
            turn.text.end(
                    Integer.toUnsignedLong(handoff.getEnd().getLength()),
                    handoff.getEnd().getSentenceFinished());
        }
    }

    @Override
    public void close() {
        closed = true;
        Threads.stop(thread, POLL.multipliedBy(3));
    }
}
