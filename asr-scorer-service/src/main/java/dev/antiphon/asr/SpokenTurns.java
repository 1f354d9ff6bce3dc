package dev.antiphon.asr;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.antiphon.asr.scoring.Part;
import dev.antiphon.asr.scoring.PartitionLedger;
import dev.antiphon.asr.scoring.PendingTurn;
import dev.antiphon.stage.kafka.Kafka;
import dev.antiphon.stage.kafka.RecordFormat;
import dev.antiphon.stage.kafka.Topic;
import dev.antiphon.stage.kafka.TraceHeaders;
import dev.antiphon.v1.SpokenTurn;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One membership of the scorers' consumer group: records in, whole turns out. One thread owns it. */
final class SpokenTurns implements ConsumerRebalanceListener, AutoCloseable {
    static final String GROUP = "scorers";

    private static final Logger LOG = LoggerFactory.getLogger(SpokenTurns.class);
    private static final Duration LISTEN = Duration.ofMillis(500);
    private static final Duration BROKER_PATIENCE = Duration.ofSeconds(2);
    /** What is not audio is repeated in the score, which must fit in one record. */
    private static final int MAX_DETAIL_BYTES = 256 << 10;

    /** A turn, and the ledger to tell once its event is published. */
    record Ready(PendingTurn<SpokenTurn> turn, PartitionLedger<SpokenTurn> ledger) {}

    private final Kafka kafka;
    private final PartitionLedger.Limits limits;
    private final DeadLetters deadLetters;
    private final ScoreMetrics metrics;
    private final Backlog backlog = new Backlog();
    private final Optional<Uuid> incarnation;
    private final Consumer<byte[], byte[]> consumer;
    private final Map<TopicPartition, PartitionLedger<SpokenTurn>> ledgers = new LinkedHashMap<>();
    private final Map<TopicPartition, OffsetAndMetadata> committed = new HashMap<>();

    SpokenTurns(Kafka kafka, PartitionLedger.Limits limits, DeadLetters deadLetters, ScoreMetrics metrics) {
        this.kafka = kafka;
        this.limits = limits;
        this.deadLetters = deadLetters;
        this.metrics = metrics;
        incarnation = kafka.incarnation(Topic.SPOKEN_TURNS);
        Map<String, Object> settings = Map.of(
                ConsumerConfig.GROUP_ID_CONFIG, kafka.group(GROUP), ConsumerConfig.FETCH_MAX_BYTES_CONFIG, 4 << 20);
        consumer = kafka.consumer("scorer", settings, new ByteArrayDeserializer());
        consumer.subscribe(List.of(kafka.topic(Topic.SPOKEN_TURNS)), this);
    }

    /** Commits what has been reported, and waits for another turn. An interrupt ends the wait. */
    Ready next() throws InterruptedException, ExecutionException {
        while (true) {
            // Offsets of the old topic must not be committed for the new one, whose turns they would skip.
            if (!kafka.incarnation(Topic.SPOKEN_TURNS).or(() -> incarnation).equals(incarnation)) {
                throw new KafkaException(kafka.topic(Topic.SPOKEN_TURNS) + " has been made anew");
            }
            commit();
            backlog.count(consumer, ledgers).ifPresent(metrics::lagsBy);
            for (PartitionLedger<SpokenTurn> ledger : ledgers.values()) {
                Optional<PendingTurn<SpokenTurn>> turn = ledger.takeReady();
                if (turn.isPresent()) {
                    return new Ready(turn.get(), ledger);
                }
            }
            listen();
        }
    }

    /** Keeps the membership alive during a long score, without fetching more. */
    void stayInGroup() throws InterruptedException, ExecutionException {
        consumer.pause(consumer.assignment());
        accept(consumer.poll(Duration.ZERO));
        backlog.count(consumer, ledgers).ifPresent(metrics::lagsBy);
    }

    private void listen() throws InterruptedException, ExecutionException {
        consumer.resume(consumer.assignment());
        long started = System.nanoTime();
        ConsumerRecords<byte[], byte[]> records = consumer.poll(LISTEN);
        if (kafka.isReady()) {
            // Capped, so that a pause of this process is not taken for a part's lateness.
            Duration waited = Duration.ofNanos(Math.min(System.nanoTime() - started, LISTEN.toNanos()));
            ledgers.values().forEach(ledger -> ledger.waited(waited));
        }
        accept(records);
    }

    private void accept(ConsumerRecords<byte[], byte[]> records) throws InterruptedException, ExecutionException {
        for (ConsumerRecord<byte[], byte[]> record : records) {
            accept(record);
        }
    }

    private void accept(ConsumerRecord<byte[], byte[]> record) throws InterruptedException, ExecutionException {
        TopicPartition partition = new TopicPartition(record.topic(), record.partition());
        PartitionLedger<SpokenTurn> ledger = ledgers.get(partition);
        long skipped = record.offset() - (ledger == null ? lastCommit(partition) : ledger.nextOffset());
        if (skipped > 0) {
            LOG.warn("Kafka deleted {} records of {} before they were scored", skipped, partition);
            // Too many if a turn had several parts, but nothing is left to tell by.
            metrics.deleted(partition.partition(), record.offset() - skipped, record.offset());
        }
        // Offsets go back when a broker has lost its log.
        if (ledger == null || record.offset() < ledger.nextOffset()) {
            ledger = new PartitionLedger<>(limits);
            ledgers.put(partition, ledger);
        }
        try {
            ledger.add(record.offset(), parse(record.value(), TraceHeaders.read(record.headers())));
        } catch (InvalidProtocolBufferException e) {
            deadLetters.send(record, String.valueOf(e.getMessage()));
            metrics.deadLetter();
            ledger.pass(record.offset());
        }
    }

    private long lastCommit(TopicPartition partition) {
        OffsetAndMetadata last = consumer.committed(Set.of(partition)).get(partition);
        return last == null ? 0 : last.offset();
    }

    private static Part<SpokenTurn> parse(byte @Nullable [] value, Map<String, String> trace)
            throws InvalidProtocolBufferException {
        SpokenTurn turn = value == null ? SpokenTurn.getDefaultInstance() : SpokenTurn.parseFrom(value);
        Optional<String> refusal = RecordFormat.refusal(turn.getFormatVersion());
        if (refusal.isPresent()) {
            throw new InvalidProtocolBufferException(refusal.get());
        }
        if (turn.getTurnId().isEmpty() || turn.getPart() < 0 || turn.getPart() >= turn.getPartCount()) {
            throw new InvalidProtocolBufferException("it has no turn id, or no place among its turn's parts");
        }
        if (turn.getSerializedSize() - turn.getPcm().size() > MAX_DETAIL_BYTES) {
            throw new InvalidProtocolBufferException("it has more than " + MAX_DETAIL_BYTES + " bytes of text");
        }
        return new Part<>(turn.getTurnId(), turn.getPart(), turn.getPartCount(), turn.getSerializedSize(), turn, trace);
    }

    private void commit() {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        ledgers.forEach(
                (partition, ledger) -> offsets.put(partition, new OffsetAndMetadata(ledger.committableOffset())));
        offsets.entrySet().removeAll(committed.entrySet());
        if (offsets.isEmpty()) {
            return;
        }
        try {
            consumer.commitSync(offsets, BROKER_PATIENCE);
            committed.putAll(offsets);
        } catch (RetriableException | RebalanceInProgressException | CommitFailedException e) {
            LOG.debug("A commit failed, and will be tried again", e);
        }
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
        // A ledger starts with its partition's first record.
        kafka.groupJoined();
    }

    /** The next owner reads again whatever was not committed. */
    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        for (TopicPartition partition : partitions) {
            ledgers.remove(partition);
            committed.remove(partition);
        }
    }

    /** Leaves the group at once, which an interrupted thread could not. */
    @Override
    public void close() {
        boolean interrupted = Thread.interrupted();
        try {
            consumer.close(CloseOptions.timeout(BROKER_PATIENCE));
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
