package dev.antiphon.stage.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;

class ClientPropertiesTest {
    private static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule required ";

    @Test
    void variablesOutrankAFileAndEveryClientGetsThemAll() throws IOException {
        String yaml = """
                antiphon.kafka.properties:
                  client.rack: from-the-file
                  request.timeout.ms: 1000
                  ssl.enabled.protocols: [TLSv1.3, TLSv1.2]
                  ssl.key.password: ${KEY_PASSWORD}
                  myPlugin.some_option: kept
                """;
        Map<String, Object> variables =
                Map.of("ANTIPHON_KAFKA_PROPERTIES_REQUEST_TIMEOUT_MS", "60000", "KEY_PASSWORD", "s3cret");
        StandardEnvironment environment = new StandardEnvironment();
        String name = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
        environment.getPropertySources().replace(name, new SystemEnvironmentPropertySource(name, variables));
        new YamlPropertySourceLoader()
                .load("file", new ByteArrayResource(yaml.getBytes(UTF_8)))
                .forEach(environment.getPropertySources()::addLast);

        KafkaSettings settings = KafkaSettings.read(environment);
        ClientSettings clients = settings.clients();
        assertThat(List.of(
                        clients.admin("a"),
                        clients.producer("p", Duration.ofSeconds(4)),
                        clients.consumer("c", Map.of())))
                .allSatisfy(client -> assertThat(client)
                        .containsEntry("client.rack", "from-the-file")
                        .containsEntry("request.timeout.ms", "60000")
                        .containsEntry("ssl.enabled.protocols", "TLSv1.3,TLSv1.2")
                        .containsEntry("ssl.key.password", "s3cret")
                        .containsEntry("myPlugin.some_option", "kept"));
        assertThat(settings.toString()).doesNotContain("s3cret");
    }

    /** Each would clash with one of our defaults, if that stayed. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "request.timeout.ms=60000",
                "linger.ms=5000",
                "delivery.timeout.ms=1500",
                "default.api.timeout.ms=5000",
                "group.protocol=consumer",
                "enable.idempotence=false",
                "acks=all"
            })
    void ourDefaultsGiveWay(String setting) {
        assertThat(of(setting).names()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "group.id=mine, group.id cannot be set",
        "bootstrap.servers=127.0.0.1:1, antiphon.kafka.address",
        "acks=1, acks cannot be changed",
        "enable.auto.commit=TRUE, enable.auto.commit cannot be changed",
        "auto.offset.reset=latest, auto.offset.reset cannot be changed",
        "enable.idempotence=false&max.in.flight.requests.per.connection=2, per.connection must be 1",
        "retries=0, retries",
        "security.protocol=TLS, security.protocol",
        "linger.ms=soon, linger.ms"
    })
    void whatIsMalformedOrBreaksAnInvariantIsRefusedByName(String settings, String named) {
        assertThatThrownBy(() -> of(settings)).hasMessageContainingAll(ClientProperties.SETTING, named);
    }

    @Test
    void noPartOfAPasswordIsQuoted() {
        assertThatThrownBy(() -> of("sasl.jaas.config=" + LOGIN + "username=\"me\" password=\"open\"sesame\";"))
                .hasMessageContaining("sasl.jaas.config")
                .hasMessageNotContaining("sesame")
                .hasNoCause();

        ClientProperties properties = of("sasl.jaas.config=" + LOGIN + "password=\"sesame\";&ssl.key.password=rosebud");
        assertThat(Problem.of("the talker", new IllegalStateException("neither sesame nor rosebud"), properties))
                .hasToString("the talker cannot use Kafka: neither [hidden] nor [hidden]");
    }

    @ParameterizedTest
    @CsvSource({"rose, rosebud", "rosebud, rose"})
    void aPasswordThatHoldsAnotherIsHiddenWhole(String first, String second) {
        ClientProperties properties = of("ssl.key.password=" + first + "&ssl.keystore.password=" + second);

        assertThat(properties.withoutSecrets("not rosebud")).isEqualTo("not [hidden]");
    }

    @Test
    void aVariableThatIsNotSetIsNoPassword() {
        var environment = new StandardEnvironment();
        Map<String, Object> setting =
                Map.of(ClientProperties.SETTING + ".sasl.jaas.config", LOGIN + "password=\"${NEVER_SET}\";");
        environment.getPropertySources().addFirst(new MapPropertySource("file", setting));
        ConfigurationPropertySources.attach(environment);

        assertThatThrownBy(() -> ClientProperties.read(environment))
                .hasMessageContaining("sasl.jaas.config names a variable that is not set");
    }

    private static ClientProperties of(String settings) {
        Map<String, String> values = new HashMap<>();
        for (String setting : settings.split("&", -1)) {
            String[] parts = setting.split("=", 2);
            values.put(parts[0], parts[1]);
        }
        return ClientProperties.of(values);
    }
}
