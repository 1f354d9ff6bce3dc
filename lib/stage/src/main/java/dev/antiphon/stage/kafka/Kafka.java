package dev.antiphon.stage.kafka;

import dev.antiphon.stage.Service;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One service's way to Kafka: names, clients and whether it answers. Making it waits for nothing, so services start
 * before Kafka does. Keys are strings, and values are protobuf messages.
 */
public final class Kafka implements AutoCloseable {
    /** How long a new turn waits for a Kafka that does not answer: it may be back, and not yet seen from here. */
    static final Duration REFUSAL_DELAY = Duration.ofMillis(1500);

    private static final Logger LOG = LoggerFactory.getLogger(Kafka.class);

    private final String service;
    private final KafkaSettings settings;
    private final TopicWatch watch;

    /** Kafka tells whether a group may be read only to one who tries. */
    private volatile @Nullable Problem groupProblem;

    /** Starts looking for the service's topics in the background. */
    public Kafka(Service service, KafkaSettings settings) {
        this(service.label(), settings, Need.of(service, settings.publishAudio()));
    }

    /** For a tool that uses every topic, of a broker that lets anybody in. */
    public Kafka(String name, String address, String prefix) {
        this(
                name,
                new KafkaSettings(address, prefix, true, true, ClientProperties.NONE),
                Arrays.stream(Topic.values())
                        .map(topic -> new Need(topic, AclOperation.DESCRIBE))
                        .toList());
    }

    private Kafka(String service, KafkaSettings settings, List<Need> needs) {
        this.service = service;
        this.settings = settings;
        watch = new TopicWatch(service, settings, needs);
    }

    public String address() {
        return settings.address();
    }

    /** Without audio there are no spoken turns, and so no scores. */
    public boolean publishesAudio() {
        return settings.publishAudio();
    }

    public String topic(Topic topic) {
        return topic.nameUnder(settings.prefix());
    }

    /** A consumer group's name under the prefix. */
    public String group(String name) {
        return settings.prefix() + "." + name;
    }

    /** Whether Kafka answered within the last two seconds, and lets the service use its topics. Never waits. */
    public boolean isReady() {
        return watch.isReady();
    }

    /** Empty while all is well, and also while a service that has just started waits for Kafka to start. */
    public Optional<Problem> problem() {
        return watch.problem().or(() -> Optional.ofNullable(groupProblem));
    }

    /** Returns whether Kafka became ready in time. */
    public boolean awaitReady(Duration limit) throws InterruptedException {
        return watch.awaitReady(limit);
    }

    /** Empty while Kafka is not ready. It changes when the topic is made anew, as after a broker lost its disk. */
    public Optional<Uuid> incarnation(Topic topic) {
        return watch.id(topic);
    }

    /** For a failure that keeps the service out of its consumer group, which is logged once. */
    public void groupRefused(Throwable failure) {
        Problem now = Problem.of("the " + service, failure, settings.properties());
        if (!now.equals(groupProblem)) {
            LOG.warn("Waiting for Kafka at {}: {}", address(), now);
        }
        groupProblem = now;
    }

    public void groupJoined() {
        groupProblem = null;
    }

    /** A producer of its own for one topic, so that audio never queues ahead of text. The caller closes it. */
    public Publisher publisher(Topic topic) {
        // Text that is seconds late is of no use to a listener; a score can wait.
        Duration patience = Duration.ofSeconds(topic == Topic.HANDOFF ? 4 : 30);
        return new Publisher(this, topic, patience);
    }

    /**
     * A consumer that commits nothing by itself and starts from the earliest record. The caller closes it. Await
     * readiness first: this throws while the address does not resolve.
     *
     * @param own Kafka's settings, such as {@code group.id}
     */
    public Consumer<String, byte[]> consumer(String purpose, Map<String, Object> own) {
        return consumer(purpose, own, new StringDeserializer());
    }

    /** For a reader that must keep a key's bytes as they are. */
    public <K> Consumer<K, byte[]> consumer(String purpose, Map<String, Object> own, Deserializer<K> keys) {
        return new KafkaConsumer<>(
                settings.clients().consumer(service + "-" + purpose, own), keys, new ByteArrayDeserializer());
    }

    Producer<byte[], byte[]> producer(String topic, Duration patience) {
        return new KafkaProducer<>(settings.clients().producer(service + "-" + topic, patience));
    }

    /** For a turn that cannot wait for Kafka any longer. */
    KafkaUnavailableException unavailable() {
        return new KafkaUnavailableException(
                problem()
                        .orElseGet(() -> Problem.unreachable("the " + service, ""))
                        .summary(),
                null);
    }

    /** Whether a turn that has waited this long for its first word to cross should be refused. */
    boolean isHopeless(Duration waited) {
        return !isReady()
                && (waited.compareTo(REFUSAL_DELAY) >= 0
                        || watch.problem().filter(Problem::needsOperator).isPresent());
    }

    @Override
    public void close() {
        watch.close();
    }
}
