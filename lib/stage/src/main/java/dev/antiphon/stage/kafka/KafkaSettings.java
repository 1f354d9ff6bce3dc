package dev.antiphon.stage.kafka;

import java.util.regex.Pattern;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;

/** The settings under {@code antiphon.kafka}. See docs/kafka.md. */
public record KafkaSettings(
        String address, String prefix, boolean createTopics, boolean publishAudio, ClientProperties properties) {
    private static final Pattern ADDRESS = Pattern.compile("[^\\s,/]+:\\d{1,5}(,\\s*[^\\s,/]+:\\d{1,5})*");
    private static final Pattern PREFIX = Pattern.compile("[A-Za-z0-9._-]{1,200}");

    public KafkaSettings {
        if (!ADDRESS.matcher(address).matches()) {
            throw new IllegalArgumentException("antiphon.kafka.address must be HOST:PORT, but is '" + address + "'");
        }
        if (!PREFIX.matcher(prefix).matches()) {
            throw new IllegalArgumentException(
                    "antiphon.kafka.prefix may hold only letters, digits, '.', '_' and '-', but is '" + prefix + "'");
        }
    }

    public static KafkaSettings read(Environment environment) {
        Binder settings = Binder.get(environment);
        return new KafkaSettings(
                environment.getProperty("antiphon.kafka.address", "127.0.0.1:9092"),
                environment.getProperty("antiphon.kafka.prefix", "antiphon"),
                settings.bind("antiphon.kafka.create-topics", Boolean.class).orElseGet(() -> true),
                settings.bind("antiphon.kafka.publish-audio", Boolean.class).orElseGet(() -> true),
                ClientProperties.read(environment));
    }

    ClientSettings clients() {
        return new ClientSettings(address, properties);
    }
}
