package dev.antiphon.stage.kafka;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.StringDeserializer;

/**
 * One service's way to Kafka: names, clients and whether it answers. Making it waits for nothing, so services start
 * before Kafka does. Keys are strings, and values are protobuf messages.
 */
public final class Kafka implements AutoCloseable {
    private static final Pattern ADDRESS = Pattern.compile("[^\\s,/]+:\\d{1,5}(,\\s*[^\\s,/]+:\\d{1,5})*");
    private static final Pattern PREFIX = Pattern.compile("[A-Za-z0-9._-]{1,200}");

    private final String service;
    private final String address;
    private final String prefix;
    private final TopicWatch watch;

    /** Starts creating the missing topics in the background. */
    public Kafka(String service, String address, String prefix) {
        if (!ADDRESS.matcher(address).matches()) {
            throw new IllegalArgumentException("antiphon.kafka.address must be HOST:PORT, but is '" + address + "'");
        }
        if (!PREFIX.matcher(prefix).matches()) {
            throw new IllegalArgumentException(
                    "antiphon.kafka.prefix may hold only letters, digits, '.', '_' and '-', but is '" + prefix + "'");
        }
        this.service = service;
        this.address = address;
        this.prefix = prefix;
        watch = new TopicWatch(service, address, prefix, clientSettings("admin"));
    }

    public String address() {
        return address;
    }

    public String topic(Topic topic) {
        return topic.nameUnder(prefix);
    }

    /** A consumer group's name under the prefix. */
    public String group(String name) {
        return prefix + "." + name;
    }

    /** Whether Kafka answered within the last two seconds, and has every topic. Never waits. */
    public boolean isReady() {
        return watch.handoffId().isPresent();
    }

    /** Returns whether Kafka became ready in time. */
    public boolean awaitReady(Duration limit) throws InterruptedException {
        return watch.awaitReady(limit);
    }

    /** A producer of its own for one topic, so that audio never queues ahead of text. The caller closes it. */
    public Publisher publisher(Topic topic) {
        // Text that is seconds late is of no use to a listener; a score can wait.
        Duration patience = Duration.ofSeconds(topic == Topic.HANDOFF ? 4 : 30);
        return new Publisher(this, topic(topic), patience);
    }

    /**
     * A consumer that commits nothing by itself and starts from the earliest record. The caller closes it. Await
     * readiness first: this throws while the address does not resolve.
     *
     * @param settings Kafka's, such as {@code group.id}
     */
    public Consumer<String, byte[]> consumer(String purpose, Map<String, Object> settings) {
        return consumer(purpose, settings, new StringDeserializer());
    }

    /** For a reader that must keep a key's bytes as they are. */
    public <K> Consumer<K, byte[]> consumer(String purpose, Map<String, Object> settings, Deserializer<K> keys) {
        Map<String, Object> all = clientSettings(purpose);
        all.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        all.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        all.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        all.putAll(settings);
        return new KafkaConsumer<>(all, keys, new ByteArrayDeserializer());
    }

    Producer<byte[], byte[]> producer(String topic, Duration patience) {
        int patienceMs = (int) patience.toMillis();
        Map<String, Object> all = clientSettings(topic);
        all.put(ProducerConfig.LINGER_MS_CONFIG, 0);
        all.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, patienceMs);
        all.put(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, patienceMs / 2);
        all.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, patienceMs);
        all.put(ProducerConfig.BUFFER_MEMORY_CONFIG, 4 << 20);
        all.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, Topic.MAX_RECORD_BYTES);
        // The default forgets a topic after five idle minutes, and the next turn would wait to learn it again.
        all.put(ProducerConfig.METADATA_MAX_IDLE_CONFIG, Duration.ofDays(365).toMillis());
        return new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** Empty while Kafka is not ready. It changes when the topics are made anew, as after a broker lost its disk. */
    Optional<Uuid> incarnation() {
        return watch.handoffId();
    }

    private Map<String, Object> clientSettings(String purpose) {
        return new HashMap<>(Map.of(
                CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG,
                address,
                CommonClientConfigs.CLIENT_ID_CONFIG,
                service + "-" + purpose,
                CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG,
                false,
                CommonClientConfigs.METRIC_REPORTER_CLASSES_CONFIG,
                "",
                CommonClientConfigs.RECONNECT_BACKOFF_MAX_MS_CONFIG,
                500,
                CommonClientConfigs.RETRY_BACKOFF_MAX_MS_CONFIG,
                500));
    }

    @Override
    public void close() {
        watch.close();
    }
}
