package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.gateway.api.Door;
import dev.antiphon.stage.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The settings of a command's own server. None is started. */
class OwnServerTest {
    @TempDir
    Path folder;

    private Settings ofAnExposedServer() throws IOException {
        Path keys = Files.writeString(folder.resolve("keys"), "shop=sk-shop");
        return Settings.read(Files.writeString(folder.resolve("exposed.yaml"), """
                antiphon.talker.management-port: 9001
                antiphon.kafka: {address: 'kafka:9093', create-topics: false, properties.security.protocol: SSL}
                antiphon.gateway:
                  host: 0.0.0.0
                  management-port: 9000
                  key-file: %s
                  keys.ops.key: sk-ops
                  limits.requests-per-minute: 1
                  tls: {certificate: absent.crt, private-key: absent.key}
                """.formatted(keys)));
    }

    @Test
    void itOpensNothingOfAnExposedServersAndHasAKeyOfItsOwn() throws IOException {
        Settings own = OwnServer.settings(ofAnExposedServer());

        assertThat(own.text("antiphon.gateway.host")).hasValue(Ports.LOOPBACK);
        assertThat(new Door(own.binder()).scheme()).isEqualTo("http");
        for (Service service : Service.values()) {
            assertThat(own.binder()
                            .bind(service.prefix() + ".management-port", Integer.class)
                            .isBound())
                    .isFalse();
        }
        assertThat(own.text(Settings.KAFKA)).isEmpty();
        assertThat(own.text(Settings.CREATE_TOPICS)).hasValue("true");
        assertThat(own.text("antiphon.kafka.properties.security.protocol")).hasValue("PLAINTEXT");
        assertThat(OwnServer.key(own)).isNotBlank();
        assertThat(OwnServer.key(OwnServer.settings(Settings.read(null)))).isNull();
    }

    @Test
    void noKeyIsOnTheCommandLineOfItsProcess() throws IOException {
        Settings own = OwnServer.settings(ofAnExposedServer().with(RemoteThinker.KEY, "sk-remote"));

        ProcessBuilder process = ServerProcess.command(own, folder);

        assertThat(String.join(" ", process.command())).doesNotContain(OwnServer.key(own), "sk-remote");
        assertThat(process.environment())
                .containsEntry("ANTIPHON_GATEWAY_KEYS_OWN_COMMAND_KEY", OwnServer.key(own))
                .containsEntry("ANTIPHON_THINKER_REMOTE_API_KEY", "sk-remote");
    }
}
