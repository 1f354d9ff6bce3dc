package dev.antiphon.cli;

import dev.antiphon.eval.suite.Evaluations;
import dev.antiphon.eval.suite.Evaluator;
import dev.antiphon.eval.suite.Suite;
import dev.antiphon.gateway.listening.VoiceDetectors;
import dev.antiphon.stage.kafka.ClientProperties;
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
    TrustOptions trust = new TrustOptions();

    @Mixin
    ModelOptions models = new ModelOptions();

    /** A server of the command's own has only the {@code needed} stages, and stops when the process ends. */
    Api connect(Set<Stage> needed) throws InterruptedException {
        return connect(needed, null);
    }

    /** @param thinker for a server of the command's own, unless the user has named one */
    Api connect(Set<Stage> needed, @Nullable String thinker) throws InterruptedException {
        if (url != null) {
            return remote(url, models.scorer != null);
        }
        Settings settings = withoutSilero(models.settings());
        String setting = Stage.THINKER.modelSetting();
        return startOwn(needed, settings.text(setting).isPresent() ? settings : settings.with(setting, thinker));
    }

    /** @param contradicted whether some flag beside those of the stages cannot apply to a running server */
    Api remote(URI address, boolean contradicted) {
        if (contradicted || models.describesStages()) {
            throw wrongUsage("the server at --url has its own models, device and settings");
        }
        trust.applyTo(address);
        return Api.remote(address, apiKey);
    }

    /** The broker of a command's own server needs none. */
    ClientProperties kafkaLogin() {
        return url == null ? ClientProperties.NONE : models.settings().kafkaProperties();
    }

    /** For a server with which nobody converses. */
    static Settings withoutSilero(Settings settings) {
        return settings.with(Vad.SETTING, VoiceDetectors.ADAPTIVE);
    }

    Api startOwn(Set<Stage> needed, Settings given) throws InterruptedException {
        Settings settings = OwnServer.settings(given.with(Settings.API_KEY, apiKey));
        return Shutdown.closeLater(new Server(needed)).start(settings);
    }

    /** No server is started or reached until a suite runs. */
    Evaluator evaluator(Set<Suite> suites) {
        if (models.scorer != null && suites.stream().noneMatch(Suite::speaks)) {
            throw wrongUsage("nothing is spoken, so there is no use for --scorer; the recogniser's model is --asr");
        }
        return new Evaluations(new EvaluationServers(this, suites), suites, Scratch.folder());
    }

    ParameterException wrongUsage(String message) {
        return new ParameterException(command.commandLine(), message);
    }
}
