package dev.antiphon.asr;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.antiphon.stage.kafka.Kafka;
import dev.antiphon.stage.kafka.Topic;
import dev.antiphon.testing.kafka.TestKafka;
import dev.antiphon.v1.ScoredTurn;
import dev.antiphon.v1.SpokenTurn;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A real broker, seen as the gateway and an evaluation job see it. All turns go to one partition. */
final class TestBroker implements AutoCloseable {
    static final String PREFIX = "test";

    private final TestKafka broker = new TestKafka();
    private final Kafka kafka;
    private final Admin admin;
    private final Producer<byte[], byte[]> turns;
    private final Consumer<String, byte[]> scores;
    private final List<ScoredTurn> seen = new ArrayList<>();

    TestBroker() throws Exception {
        kafka = new Kafka("test", broker.address(), PREFIX);
        assertThat(kafka.awaitReady(Duration.ofSeconds(90))).isTrue();
        admin = broker.admin();
        turns = new KafkaProducer<>(
                Map.of("bootstrap.servers", kafka.address()), new ByteArraySerializer(), new ByteArraySerializer());
        scores = kafka.consumer("scores", Map.of());
        scores.assign(List.of(new TopicPartition(kafka.topic(Topic.SCORED_TURNS), 0)));
    }

    Kafka kafka() {
        return kafka;
    }

    void publish(SpokenTurn.Builder part) throws InterruptedException, ExecutionException {
        publish(part.getTurnId(), part.build().toByteArray());
    }

    void publish(String key, byte[] value) throws InterruptedException, ExecutionException {
        publish(key.getBytes(UTF_8), value);
    }

    void publish(byte[] key, byte[] value) throws InterruptedException, ExecutionException {
        turns.send(new ProducerRecord<>(kafka.topic(Topic.SPOKEN_TURNS), 0, key, value))
                .get();
    }

    /** As retention does. */
    void deleteTurnsBefore(long offset) throws InterruptedException, ExecutionException {
        admin.deleteRecords(Map.of(
                        new TopicPartition(kafka.topic(Topic.SPOKEN_TURNS), 0), RecordsToDelete.beforeOffset(offset)))
                .all()
                .get();
    }

    void limitRecords(Topic topic, int bytes) throws InterruptedException, ExecutionException {
        ConfigEntry limit = new ConfigEntry(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, Integer.toString(bytes));
        admin.incrementalAlterConfigs(Map.of(
                        new ConfigResource(ConfigResource.Type.TOPIC, kafka.topic(topic)),
                        List.of(new AlterConfigOp(limit, AlterConfigOp.OpType.SET))))
                .all()
                .get();
    }

    List<ConsumerRecord<byte[], byte[]>> awaitDeadLetters(int count) {
        List<ConsumerRecord<byte[], byte[]>> letters = new ArrayList<>();
        try (var consumer = kafka.consumer("letters", Map.of(), new ByteArrayDeserializer())) {
            consumer.assign(List.of(new TopicPartition(kafka.topic(Topic.DEAD_LETTERS), 0)));
            while (letters.size() < count) {
                consumer.poll(Duration.ofMillis(200)).forEach(letters::add);
            }
        }
        return letters;
    }

    /** Waits for a first event about the turn, and gives all so far. The test's timeout bounds the wait. */
    List<ScoredTurn> awaitScores(String turnId) throws InvalidProtocolBufferException {
        while (seen.stream().noneMatch(event -> event.getTurnId().equals(turnId))) {
            for (ConsumerRecord<String, byte[]> record : scores.poll(Duration.ofMillis(200))) {
                seen.add(ScoredTurn.parseFrom(record.value()));
            }
        }
        return seen.stream().filter(event -> event.getTurnId().equals(turnId)).toList();
    }

    @Override
    public void close() throws IOException {
        scores.close();
        turns.close();
        admin.close();
        kafka.close();
        broker.close();
    }
}
