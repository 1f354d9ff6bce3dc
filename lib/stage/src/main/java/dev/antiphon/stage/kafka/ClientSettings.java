package dev.antiphon.stage.kafka;

import static org.apache.kafka.clients.CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG;
import static org.apache.kafka.clients.CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** What each kind of client is made with: our defaults, fitted to the operator's properties, which outrank them. */
public record ClientSettings(String address, ClientProperties properties) {
    private static final long ADMIN_TIMEOUT_MS = 10_000;

    /** How long a killed scorer's turns wait for another. Brokers refuse less than 6 s, and some less than this. */
    private static final int SESSION_TIMEOUT_MS = 10_000;

    /** Of a consumer that commits nothing by itself, and starts from the earliest record. */
    public Map<String, Object> consumer(String clientId, Map<String, Object> own) {
        Map<String, Object> all = common(clientId);
        all.put(ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG, ByteArrayDeserializer.class);
        all.put(ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG, ByteArrayDeserializer.class);
        all.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        all.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        all.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        // Under the newer protocol these are the broker's to choose, and the client refuses them.
        if (properties.word(ConsumerConfig.GROUP_PROTOCOL_CONFIG, "classic").equals("classic")) {
            long session = properties.number(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, SESSION_TIMEOUT_MS);
            all.put(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, SESSION_TIMEOUT_MS);
            all.put(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, Long.toString(Math.min(1000, session / 3)));
            all.put(ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG, CooperativeStickyAssignor.class.getName());
        }
        all.putAll(own);
        return properties.over(all);
    }

    Map<String, Object> producer(String clientId, Duration patience) {
        long request = properties.number(REQUEST_TIMEOUT_MS_CONFIG, patience.toMillis() / 2);
        long delivery = Math.max(patience.toMillis(), request + properties.number(ProducerConfig.LINGER_MS_CONFIG, 0));
        long given = properties.number(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, Long.MAX_VALUE);
        Map<String, Object> all = common(clientId);
        all.put(ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG, ByteArraySerializer.class);
        all.put(ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG, ByteArraySerializer.class);
        all.put(ProducerConfig.LINGER_MS_CONFIG, 0);
        all.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, patience.toMillis());
        all.put(REQUEST_TIMEOUT_MS_CONFIG, Long.toString(Math.min(request, given / 2)));
        all.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, Long.toString(delivery));
        all.put(ProducerConfig.BUFFER_MEMORY_CONFIG, 4 << 20);
        all.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, Topic.MAX_RECORD_BYTES);
        // The default forgets a topic after five idle minutes, and the next turn would wait to learn it again.
        all.put(ProducerConfig.METADATA_MAX_IDLE_CONFIG, Duration.ofDays(365).toMillis());
        // Stated, so that Kafka refuses a property that would otherwise turn it off in silence.
        all.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, true);
        if (!isIdempotent(properties)) {
            all.put(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, 1);
        }
        return properties.over(all);
    }

    Map<String, Object> admin(String clientId) {
        long whole = properties.number(DEFAULT_API_TIMEOUT_MS_CONFIG, ADMIN_TIMEOUT_MS);
        long request = properties.number(REQUEST_TIMEOUT_MS_CONFIG, Math.min(whole, ADMIN_TIMEOUT_MS));
        Map<String, Object> all = common(clientId);
        all.put(REQUEST_TIMEOUT_MS_CONFIG, Long.toString(request));
        all.put(DEFAULT_API_TIMEOUT_MS_CONFIG, Long.toString(Math.max(whole, request)));
        return properties.over(all);
    }

    static boolean isIdempotent(ClientProperties properties) {
        return !properties
                .word(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, "true")
                .equals("false");
    }

    private Map<String, Object> common(String clientId) {
        Map<String, Object> all = new HashMap<>();
        all.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, address);
        all.put(CommonClientConfigs.CLIENT_ID_CONFIG, clientId);
        all.put(CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG, false);
        all.put(CommonClientConfigs.METRIC_REPORTER_CLASSES_CONFIG, "");
        all.put(CommonClientConfigs.RECONNECT_BACKOFF_MAX_MS_CONFIG, 500);
        all.put(CommonClientConfigs.RETRY_BACKOFF_MAX_MS_CONFIG, 500);
        return all;
    }
}
