package dev.antiphon.cli;

import com.google.common.base.Suppliers;
import dev.antiphon.engine.Devices;
import dev.antiphon.eval.validate.Backend;
import dev.antiphon.eval.validate.Case;
import dev.antiphon.eval.validate.Launcher;
import dev.antiphon.models.ModelException;
import dev.antiphon.models.ModelStore;
import dev.antiphon.models.QwenTtsFiles;
import dev.antiphon.thinker.ThinkerApplication;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns a back end into settings, and starts {@code serve} with them. */
final class BackendLauncher implements Launcher {
    private static final String DEFAULT_GGUF = ThinkerApplication.DEFAULT_MODEL + "-GGUF:Q8_0";

    private final ModelStore store = ModelStore.fromEnvironment();
    private final Settings given;
    private final @Nullable String gguf;
    private final String draftModel;
    private final String visionModel;
    private final Path logs;
    /** The hub is asked once. */
    private final Supplier<Optional<String>> ggufLack = Suppliers.memoize(this::fetchDefaultGguf);

    BackendLauncher(Settings given, @Nullable String gguf, String draftModel, String visionModel, Path logs) {
        this.given = given;
        this.gguf = gguf;
        this.draftModel = draftModel;
        this.visionModel = visionModel;
        this.logs = logs;
    }

    @Override
    public Optional<String> lack(Backend backend, Case test) throws InterruptedException {
        Optional<String> lack = switch (backend) {
            case CUDA -> Devices.whyNoCuda();
            case GGUF_Q8_0 -> gguf == null ? ggufLack.get() : Optional.empty();
            case ONNX_VOCODER ->
                hasCodecTalker() ? Optional.of("only a Piper voice has a vocoder for ONNX Runtime") : Optional.empty();
            case CPU_FLOAT, CPU_INT8 -> Optional.empty();
        };
        if (lack.isEmpty()
                && test == Case.VIDEO
                && Check.program("ffmpeg", "-version", Check.Status.FAIL).status() != Check.Status.OK) {
            return Optional.of("video needs FFmpeg");
        }
        return lack;
    }

    @Override
    public Launched launch(String id, Backend backend, Case.Profile profile) throws IOException, InterruptedException {
        Settings settings = settings(backend, profile);
        // Here, so that a download is no part of the start-up time.
        for (Stage stage : Stage.values()) {
            stage.pull(store, settings);
        }
        return ServerProcess.start(settings, Files.createDirectories(logs).resolve(id + ".log"));
    }

    private Settings settings(Backend backend, Case.Profile profile) {
        String drafter = switch (profile) {
            case PLAIN, VISION -> "none";
            case NGRAM -> "ngram";
            case DRAFT_MODEL -> draftModel;
        };
        String thinker = backend == Backend.GGUF_Q8_0 ? (gguf == null ? DEFAULT_GGUF : gguf) : null;
        return ClientOptions.withoutSilero(given)
                .with(Settings.DEVICE, backend == Backend.CUDA ? "cuda" : "cpu")
                .with("antiphon.thinker.precision", backend == Backend.CPU_FLOAT ? "float" : "int8")
                .with("antiphon.codec2wav.runtime", backend == Backend.ONNX_VOCODER ? "onnx" : "engine")
                .with(Stage.DRAFTER_SETTING, drafter)
                .with(Stage.THINKER.modelSetting(), profile == Case.Profile.VISION ? visionModel : thinker);
    }

    /** What is wrong with a talker's files is for its start to say. */
    private boolean hasCodecTalker() {
        try {
            return QwenTtsFiles.find(store, Stage.TALKER.model(given)).isPresent();
        } catch (ModelException _) {
            return false;
        }
    }

    private Optional<String> fetchDefaultGguf() {
        String advice = "name the thinker's Q8_0 file with --gguf";
        if (!Stage.THINKER.model(given).equals(ThinkerApplication.DEFAULT_MODEL)) {
            return Optional.of(advice);
        }
        if (isDefaultGgufOnDisk()) {
            return Optional.empty();
        }
        try {
            ThinkerApplication.pull(store, DEFAULT_GGUF, "none");
            return Optional.empty();
        } catch (ModelException e) {
            return Optional.of(CommandException.reason(e) + "; or " + advice);
        }
    }

    /** Whole or damaged. */
    private boolean isDefaultGgufOnDisk() {
        try {
            ThinkerApplication.pull(store.offline(), DEFAULT_GGUF, "none");
            return true;
        } catch (ModelException e) {
            return !e.isNotFetched();
        }
    }
}
