package dev.antiphon.cli;

import dev.antiphon.gateway.listening.VoiceDetectors;
import dev.antiphon.stage.Service;
import java.net.URI;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The flags of a command that calls a server: one that is running, or else one of its own. */
@SuppressWarnings("NullAway.Init") // picocli sets the spec.
final class ClientOptions {
    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    @Option(names = "--json", description = "Print one JSON object.")
    boolean json;

    @Option(
            names = "--url",
            paramLabel = "URL",
            converter = Api.UrlConverter.class,
            description = "A running server. Without it, one is started for this command.")
    @Nullable
    URI url;

    @Option(names = "--api-key", paramLabel = "KEY", description = "The server's key, if it has one.")
    @Nullable
    String apiKey;

    @Mixin
    ModelOptions models = new ModelOptions();

    /** A server of the command's own has only the {@code needed} stages, and stops when the process ends. */
    Api connect(Set<Stage> needed) throws InterruptedException {
        if (url != null) {
            if (models.anyGiven()) {
                throw wrongUsage("the server at --url has its own models, device and settings");
            }
            return Api.remote(url, apiKey);
        }
        Settings settings =
                models.settings().listening(Service.GATEWAY, Ports.LOOPBACK, 0).with(Settings.API_KEY, apiKey);
        // Nobody converses with this server, so it need not look for Silero.
        return Shutdown.closeLater(new Server(needed)).start(settings.with(Vad.SETTING, VoiceDetectors.ADAPTIVE));
    }

    ParameterException wrongUsage(String message) {
        return new ParameterException(command.commandLine(), message);
    }
}
