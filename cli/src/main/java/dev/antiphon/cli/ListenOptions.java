package dev.antiphon.cli;

import dev.antiphon.stage.Service;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that {@code serve} and {@code run} share. */
final class ListenOptions {
    @Option(names = "--port", paramLabel = "N", description = "The port to listen on; 0 takes any free one.")
    @Nullable
    Integer port;

    @Option(names = "--host", paramLabel = "HOST", description = "The address to listen on (default: 127.0.0.1).")
    @Nullable
    String host;

    @Option(names = "--kafka", paramLabel = "HOST:PORT", description = "The Kafka broker to use.")
    @Nullable
    String kafka;

    @Option(names = "--api-key", paramLabel = "KEY", description = "The bearer token that the gateway requires.")
    @Nullable
    String apiKey;

    @Option(names = "--no-auth", description = "Let the gateway listen beyond loopback without a key.")
    boolean noAuth;

    Settings applyTo(Settings settings, Service listener) {
        return settings.listening(listener, host, port)
                .with(Settings.KAFKA, kafka)
                .with(Settings.API_KEY, apiKey)
                .with("antiphon.gateway.no-auth", noAuth ? true : null);
    }
}
