package dev.antiphon.cli;

import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say which models run, and on what. */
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

    @Option(
            names = "--device",
            paramLabel = "auto|cpu|cuda",
            description = "Where models run. The default, auto, takes a GPU if one can be used.")
    @Nullable
    DeviceChoice device;

    @Option(
            names = "--thinker",
            paramLabel = "MODEL",
            description = "The language model: a hub name with an optional @revision, or a folder.")
    @Nullable
    String thinker;

    @Option(names = "--talker", paramLabel = "MODEL", description = "The voice, for the talker and codec2wav.")
    @Nullable
    String talker;

    @Option(names = "--asr", paramLabel = "MODEL", description = "The Whisper model that listens and scores.")
    @Nullable
    String asr;

    @Option(names = "--config", paramLabel = "FILE", description = "A YAML or properties file of settings.")
    @Nullable
    Path config;

    boolean anyGiven() {
        return device != null || thinker != null || talker != null || asr != null || config != null;
    }

    Settings settings() {
        return Settings.read(config)
                .with(Settings.DEVICE, device)
                .with(Stage.THINKER.modelSetting(), thinker)
                .with(Stage.TALKER.modelSetting(), talker)
                .with(Stage.CODEC2WAV.modelSetting(), talker)
                .with(Stage.ASR_SCORER.modelSetting(), asr);
    }
}
