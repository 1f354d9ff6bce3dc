package dev.antiphon.gateway.listening;

import dev.antiphon.models.ModelException;
import dev.antiphon.models.ModelFiles;
import dev.antiphon.models.ModelStore;
import dev.antiphon.models.onnx.OnnxSession;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes each microphone's detector: Silero where its file can be had, and the built-in one otherwise. Thread-safe. */
public final class VoiceDetectors implements AutoCloseable {
    public static final String AUTO = "auto";
    public static final String ADAPTIVE = "adaptive";
    public static final String DEFAULT_MODEL = "onnx-community/silero-vad";

    private static final Logger LOG = LoggerFactory.getLogger(VoiceDetectors.class);
    /** As on the hub, and as in Silero's own Python package. */
    private static final List<String> FILES = List.of("onnx/model.onnx", "silero_vad.onnx");

    /**
     * What a new microphone gets.
     *
     * @param detector {@code silero} or {@code adaptive}
     * @param detail Silero's model, or why it is not in use
     */
    public record Choice(String detector, String detail) {}

    private Choice choice = new Choice(ADAPTIVE, "chosen by setting");
    private @Nullable OnnxSession silero;
    private boolean closed;

    private VoiceDetectors() {}

    /** The built-in detector, which needs no file. */
    public static VoiceDetectors adaptive() {
        return new VoiceDetectors();
    }

    /**
     * Loads what the operator chose.
     *
     * @param setting {@link #AUTO}, {@link #ADAPTIVE}, or Silero's hub name, folder or file
     * @throws ModelException if a model is named and cannot be loaded
     */
    public static VoiceDetectors open(ModelStore store, String setting) {
        if (setting.isBlank() || setting.equals(AUTO)) {
            return auto(() -> pull(store.offline(), DEFAULT_MODEL), () -> pull(store, DEFAULT_MODEL));
        }
        VoiceDetectors detectors = new VoiceDetectors();
        if (!setting.equals(ADAPTIVE)) {
            detectors.useSilero(setting, pull(store, setting));
        }
        return detectors;
    }

    /** Where Silero's file is, after fetching it if need be. */
    public static Path pull(ModelStore store, String model) {
        if (model.endsWith(".onnx")) {
            if (!Files.isRegularFile(Path.of(model))) {
                throw new ModelException("there is no voice detector file " + model);
            }
            return Path.of(model);
        }
        ModelFiles files = store.open(model);
        return files.file(FILES.stream().filter(files::has).findFirst().orElse(FILES.getFirst()));
    }

    /** The start never waits for the hub: the built-in detector serves until the file has come. */
    static VoiceDetectors auto(Supplier<Path> onDisk, Supplier<Path> fromHub) {
        VoiceDetectors detectors = new VoiceDetectors();
        try {
            detectors.useSilero(DEFAULT_MODEL, onDisk.get());
        } catch (ModelException notOnDisk) {
            detectors.explain(DEFAULT_MODEL + " is being fetched");
            Thread.ofPlatform().daemon().name("silero-fetch").start(() -> detectors.fetch(fromHub));
        }
        return detectors;
    }

    public synchronized VoiceDetector create() {
        return silero == null ? new AdaptiveDetector() : new SileroDetector(silero);
    }

    public synchronized Choice choice() {
        return choice;
    }

    /** Silero's detectors throw {@link java.util.concurrent.CancellationException} from then on. */
    @Override
    public synchronized void close() {
        closed = true;
        if (silero != null) {
            silero.close();
        }
    }

    private void fetch(Supplier<Path> fromHub) {
        try {
            useSilero(DEFAULT_MODEL, fromHub.get());
        } catch (ModelException e) {
            LOG.info("Turn detection uses the built-in adaptive detector instead of Silero: {}", e.getMessage());
            explain(String.valueOf(e.getMessage()));
        }
    }

    private synchronized void explain(String whyNotSilero) {
        choice = new Choice(ADAPTIVE, whyNotSilero);
    }

    private synchronized void useSilero(String model, Path file) {
        if (!closed) {
            silero = SileroDetector.load(file);
            choice = new Choice("silero", model);
        }
    }
}
