package dev.antiphon.eval.client;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.antiphon.stage.kafka.ClientProperties;
import dev.antiphon.stage.kafka.ClientSettings;
import dev.antiphon.stage.kafka.Problem;
import dev.antiphon.stage.kafka.RecordFormat;
import dev.antiphon.stage.kafka.TlsProbe;
import dev.antiphon.v1.ScoredTurn;
import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import tools.jackson.databind.JsonNode;

/** Reads the scored topic, from its start, as any evaluation job would. It joins no group and leaves no trace. */
public final class ScoreFeed implements AutoCloseable {
    private static final String WHO = "this command";
    private static final Duration REACH_LIMIT = Duration.ofSeconds(10);
    private static final Duration POLL = Duration.ofSeconds(1);

    /** {@link #find} looks back this many records in each partition, since a score may precede the search. */
    private static final long LOOK_BACK = 1000;

    /** What the scorer heard of a turn. The reason is empty unless it could not listen. */
    public record Hearing(String turnId, String transcript, String unscoredReason) {}

    private final ClientSettings clients;
    private final String topic;
    private final Consumer<String, byte[]> consumer;
    private Iterator<ConsumerRecord<String, byte[]>> fetched = Collections.emptyIterator();

    public ScoreFeed(String address, String topic) {
        this(new ClientSettings(address, ClientProperties.NONE), topic);
    }

    private ScoreFeed(ClientSettings clients, String topic) {
        this.clients = clients;
        this.topic = topic;
        TlsProbe.mismatch(WHO, clients).ifPresent(problem -> {
            throw unreachable(problem.toString());
        });
        try {
            consumer = new KafkaConsumer<>(
                    clients.consumer("antiphon-scores", Map.of()),
                    new StringDeserializer(),
                    new ByteArrayDeserializer());
        } catch (KafkaException e) {
            throw unreachable(e);
        }
        try {
            List<TopicPartition> partitions = consumer.partitionsFor(topic, REACH_LIMIT).stream()
                    .map(partition -> new TopicPartition(topic, partition.partition()))
                    .toList();
            if (partitions.isEmpty()) {
                close();
                throw unreachable("it has no topic " + topic);
            }
            consumer.assign(partitions);
        } catch (KafkaException e) {
            close();
            throw unreachable(e);
        }
    }

    /** The server says where its Kafka is, but never how to log in: the properties are the caller's own. */
    public static ScoreFeed of(Connection server, ClientProperties properties) {
        JsonNode kafka = server.status().path("kafka");
        if (!kafka.path("publish_audio").asBoolean(true)) {
            throw new ClientException("the server scores no turn, as its antiphon.kafka.publish-audio is false");
        }
        String address = kafka.path("address").asString("");
        if (isLoopback(address) && !isLoopback(server.url().getAuthority())) {
            throw new ClientException(
                    "the server's Kafka, at " + address + ", can be reached only from its own machine");
        }
        return new ScoreFeed(
                new ClientSettings(address, properties),
                kafka.path("scored_topic").asString(""));
    }

    public void skipToEnd() {
        seekBeforeEnd(0);
    }

    /** Waits for as long as Kafka answers. */
    public ScoredTurn next() {
        while (true) {
            Optional<ScoredTurn> score = poll();
            if (score.isPresent()) {
                return score.get();
            }
            endOffsets();
        }
    }

    public ScoredTurn find(String turnId, Duration limit) {
        seekBeforeEnd(LOOK_BACK);
        for (long start = System.nanoTime(); System.nanoTime() - start < limit.toNanos(); ) {
            Optional<ScoredTurn> score = poll().filter(turn -> turn.getTurnId().equals(turnId));
            if (score.isPresent()) {
                return score.get();
            }
        }
        throw new ClientException("none came within " + limit.toSeconds() + " s");
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }

    private void seekBeforeEnd(long records) {
        // An offset that has already been deleted falls back to the earliest.
        endOffsets().forEach((partition, end) -> consumer.seek(partition, Math.max(0, end - records)));
    }

    private Map<TopicPartition, Long> endOffsets() {
        try {
            return consumer.endOffsets(consumer.assignment(), REACH_LIMIT);
        } catch (KafkaException e) {
            throw unreachable(e);
        }
    }

    /** Empty if no score came within a second. */
    public Optional<Hearing> pollHearing() {
        return poll().map(score -> new Hearing(score.getTurnId(), score.getTranscript(), score.getUnscoredReason()));
    }

    private Optional<ScoredTurn> poll() {
        if (!fetched.hasNext()) {
            try {
                fetched = consumer.poll(POLL).iterator();
            } catch (KafkaException e) {
                throw unreachable(e);
            }
        }
        return fetched.hasNext() ? parse(fetched.next()) : Optional.empty();
    }

    private static Optional<ScoredTurn> parse(ConsumerRecord<String, byte[]> record) {
        try {
            ScoredTurn score = ScoredTurn.parseFrom(record.value());
            RecordFormat.refusal(score.getFormatVersion()).ifPresent(reason -> {
                throw new ClientException(reason);
            });
            return Optional.of(score);
        } catch (InvalidProtocolBufferException e) {
            System.err.println("Skipped the record at offset " + record.offset() + ", which is not a ScoredTurn");
            return Optional.empty();
        }
    }

    private ClientException unreachable(KafkaException e) {
        Problem problem = e instanceof TopicAuthorizationException
                ? Problem.denied(WHO, AclOperation.READ, "topic " + topic)
                : Problem.of(WHO, e, clients.properties());
        return unreachable(problem.needsOperator() ? problem.toString() : problem.detail());
    }

    private ClientException unreachable(String reason) {
        return new ClientException("cannot read Kafka at " + clients.address() + ": " + reason);
    }

    private static boolean isLoopback(String hostAndPort) {
        return hostAndPort.matches("(localhost|127(\\.\\d+){3}|0\\.0\\.0\\.0|\\[::1])(:\\d+)?");
    }
}
