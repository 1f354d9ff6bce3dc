package dev.antiphon.cli;

import dev.antiphon.thinker.remote.RemoteServer;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The flags that say which models run, and on what. */
@SuppressWarnings("NullAway.Init") // picocli sets the spec.
final class ModelOptions {
    enum DeviceChoice {
        AUTO,
        CPU,
        CUDA;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    @Option(
            names = "--device",
            paramLabel = "auto|cpu|cuda",
            description = "Where models run. The default, auto, takes a GPU if one can be used.")
    @Nullable
    DeviceChoice device;

    @Option(
            names = "--thinker",
            paramLabel = "MODEL",
            description =
                    "The language model: a hub name with an optional @revision, a folder, a GGUF file, a hub name with :Q8_0 or another quantisation, or the URL of an OpenAI-compatible server.")
    @Nullable
    String thinker;

    @Option(
            names = "--thinker-memory",
            paramLabel = "SIZE",
            description =
                    "What a local thinker may take on its device, such as 2GB. Its KV cache gets what the weights leave.")
    @Nullable
    String thinkerMemory;

    @Option(
            names = "--drafter",
            paramLabel = "none|ngram|MODEL",
            description = "What guesses a local thinker's next tokens, so that it can check several in a step.")
    @Nullable
    String drafter;

    @Option(
            names = "--thinker-model",
            paramLabel = "NAME",
            description = "Which of that server's models, if it has several.")
    @Nullable
    String thinkerModel;

    @Option(
            names = "--thinker-key",
            paramLabel = "KEY",
            description = "That server's key. ANTIPHON_THINKER_REMOTE_API_KEY keeps it off the command line.")
    @Nullable
    String thinkerKey;

    @Option(
            names = "--thinker-context",
            paramLabel = "TOKENS",
            description = "That model's context. The default is what the server says.")
    @Nullable
    Integer thinkerContext;

    @Option(
            names = "--talker",
            paramLabel = "MODEL",
            description = "Piper voices, with commas and the default first; or one Qwen3-TTS checkpoint.")
    @Nullable
    String talker;

    @Option(names = "--asr", paramLabel = "MODEL", description = "The Whisper model that listens.")
    @Nullable
    String asr;

    @Option(
            names = "--scorer",
            paramLabel = "MODEL",
            description = "The Whisper model that scores speech. The default is the one that listens.")
    @Nullable
    String scorer;

    @Option(names = "--config", paramLabel = "FILE", description = "A YAML or properties file of settings.")
    @Nullable
    Path config;

    /** Whether any is given but {@code --scorer}. */
    boolean describesStages() {
        return device != null
                || thinker != null
                || thinkerMemory != null
                || drafter != null
                || describesServer()
                || talker != null
                || asr != null
                || config != null;
    }

    private boolean describesServer() {
        return thinkerModel != null || thinkerKey != null || thinkerContext != null;
    }

    Settings settings() {
        Settings settings = given();
        if (describesServer() && !RemoteServer.isUrl(Stage.THINKER.model(settings))) {
            throw new ParameterException(
                    command.commandLine(), "--thinker-model, --thinker-key and --thinker-context need --thinker URL");
        }
        if ((thinkerMemory != null || drafter != null) && RemoteServer.isUrl(Stage.THINKER.model(settings))) {
            throw new ParameterException(
                    command.commandLine(),
                    (drafter != null ? "--drafter" : "--thinker-memory") + " does not apply to --thinker URL");
        }
        return settings;
    }

    private Settings given() {
        return Settings.read(config)
                .with(Settings.DEVICE, device)
                .with(Stage.THINKER.modelSetting(), thinker)
                .with("antiphon.thinker.memory", thinkerMemory)
                .with(Stage.DRAFTER_SETTING, drafter)
                .with(RemoteThinker.MODEL, thinkerModel)
                .with(RemoteThinker.KEY, thinkerKey)
                .with(RemoteThinker.CONTEXT, thinkerContext)
                .with(Stage.TALKER.modelSetting(), talker)
                .with(Stage.CODEC2WAV.modelSetting(), talker)
                .with(Stage.ASR_SCORER.modelSetting(), asr)
                .with(Stage.SCORER_SETTING, scorer);
    }
}
