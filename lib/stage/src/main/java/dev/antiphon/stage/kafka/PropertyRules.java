package dev.antiphon.stage.kafka;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.security.JaasContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Refuses, before anything connects, the client properties that are malformed or would break an invariant. */
final class PropertyRules {
    private static final Logger LOG = LoggerFactory.getLogger(Kafka.class);

    /** These properties may have only the values named, or with none must be absent. */
    private record Rule(List<String> names, Set<String> allowed, String reason) {}

    private static final List<Rule> RULES = List.of(
            new Rule(
                    List.of("bootstrap.servers", "bootstrap.controllers"),
                    Set.of(),
                    "antiphon.kafka.address names the brokers"),
            new Rule(List.of("group.id"), Set.of(), "antiphon.kafka.prefix names the group, and only scorers join it"),
            new Rule(
                    List.of("key.serializer", "value.serializer", "key.deserializer", "value.deserializer"),
                    Set.of(),
                    "records are protobuf messages"),
            new Rule(List.of("transactional.id"), Set.of(), "records are not sent in transactions"),
            new Rule(List.of("partitioner.class"), Set.of(), "a turn's parts must share a partition"),
            new Rule(List.of("partitioner.ignore.keys"), Set.of("false"), "a turn's parts must share a partition"),
            new Rule(List.of("acks"), Set.of("all", "-1"), "a score could be lost after its turn was committed"),
            new Rule(List.of("enable.auto.commit"), Set.of("false"), "a turn could be committed before it is scored"),
            new Rule(List.of("auto.offset.reset"), Set.of("earliest"), "turns could be skipped in silence"),
            new Rule(
                    List.of("allow.auto.create.topics"),
                    Set.of("false"),
                    "the broker would make topics without their retention"));

    private PropertyRules() {}

    static void check(ClientProperties properties) {
        for (Rule rule : RULES) {
            for (String name : rule.names) {
                if (properties.names().contains(name) && !rule.allowed.contains(properties.word(name, ""))) {
                    throw refusal(name, "cannot be " + (rule.allowed.isEmpty() ? "set" : "changed"), rule.reason);
                }
            }
        }
        String inFlight = ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION;
        if (!ClientSettings.isIdempotent(properties) && properties.number(inFlight, 1) > 1) {
            throw refusal(inFlight, "must be 1 without idempotence", "a retry could reorder a turn's text");
        }
        checkAsKafkaWill(properties);
        properties.names().stream()
                .filter(name -> !isKnown(name))
                .forEach(name -> LOG.warn(
                        "Kafka does not know {}.{}; only a plug-in can use it", ClientProperties.SETTING, name));
    }

    private static void checkAsKafkaWill(ClientProperties properties) {
        ClientSettings clients = new ClientSettings("127.0.0.1:9092", properties);
        Map<String, ?> parsed;
        try {
            parsed = new AdminClientConfig(clients.admin("check")).values();
            var _ = new ProducerConfig(clients.producer("check", Duration.ofSeconds(4)));
            var _ = new ConsumerConfig(clients.consumer("check", Map.of(ConsumerConfig.GROUP_ID_CONFIG, "check")));
        } catch (KafkaException e) {
            // Without the cause, which still has the secrets.
            throw new IllegalArgumentException("bad setting in " + ClientProperties.SETTING + ": "
                    + properties.withoutSecrets(String.valueOf(e.getMessage())));
        }
        if (parsed.get(SaslConfigs.SASL_JAAS_CONFIG) != null) {
            try {
                var _ = JaasContext.loadClientContext(parsed);
            } catch (IllegalArgumentException | KafkaException e) {
                // Its parser quotes the word at which it stopped, which may be half a password.
                throw refusal(
                        SaslConfigs.SASL_JAAS_CONFIG,
                        "is not one JAAS entry that Kafka allows",
                        "its form is MODULE required username=\"NAME\" password=\"PASSWORD\";");
            }
        }
    }

    private static boolean isKnown(String name) {
        return name.startsWith("config.providers")
                || AdminClientConfig.configNames().contains(name)
                || ProducerConfig.configNames().contains(name)
                || ConsumerConfig.configNames().contains(name);
    }

    private static IllegalArgumentException refusal(String name, String verdict, String reason) {
        return new IllegalArgumentException(ClientProperties.SETTING + "." + name + " " + verdict + ": " + reason);
    }
}
