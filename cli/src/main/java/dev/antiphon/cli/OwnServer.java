package dev.antiphon.cli;

import dev.antiphon.gateway.api.Door;
import dev.antiphon.stage.Service;
import dev.antiphon.stage.kafka.ClientProperties;
import dev.antiphon.stage.tls.Tls;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The settings of a server that a command starts for itself, which may be those of one that is running already. */
final class OwnServer {
    private static final String KEY = Service.GATEWAY.prefix() + ".keys.own-command.";

    private OwnServer() {}

    /**
     * On a free port of loopback and no other, without TLS, and with a broker of its own, or its scorer would take the
     * running server's turns. If it needs a key, the command gets one without limits.
     */
    static Settings settings(Settings given) {
        Settings settings = given.listening(Service.GATEWAY, Ports.LOOPBACK, 0)
                .with(Tls.GATEWAY + ".certificate", "")
                .with(Tls.GATEWAY + ".private-key", "")
                .with(Settings.KAFKA, "")
                .with(ClientProperties.SETTING + ".security.protocol", "PLAINTEXT")
                .with(Settings.CREATE_TOPICS, true);
        for (Service service : Service.values()) {
            settings = settings.with(service.prefix() + ".management-port", "");
        }
        if (!new Door(settings.binder()).needsKey()) {
            return settings;
        }
        for (String limit : List.of("requests-per-minute", "concurrent-turns", "open-sockets")) {
            settings = settings.with(KEY + limit, "none");
        }
        return settings.with(KEY + "key", UUID.randomUUID()).with(KEY + "admin", true);
    }

    /** Null if the server needs none, or is no command's own. */
    static @Nullable String key(Settings settings) {
        return settings.text(KEY + "key").orElse(null);
    }
}
