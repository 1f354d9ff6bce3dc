package dev.antiphon.models;

import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns a model's name into files on disk. It shares the Hugging Face hub's cache and its environment variables.
 * What is on disk is used as it is, with no network call and no write. Thread-safe.
 */
public final class ModelStore {
    private static final Pattern HUB_NAME =
            Pattern.compile("(?<name>\\w[\\w.-]*(?:/\\w[\\w.-]*)?)(?:@(?<revision>\\w[\\w.-]*(?:/\\w[\\w.-]*)*))?");

    private final HubSettings settings;
    private final PrintStream progress;

    ModelStore(Map<String, String> environment, PrintStream progress) {
        this.settings = new HubSettings(environment);
        this.progress = progress;
    }

    /** A store that shows its progress on standard error. */
    public static ModelStore fromEnvironment() {
        return new ModelStore(System.getenv(), System.err);
    }

    /** Where fetched models are kept. It may not exist yet. */
    public Path folder() {
        return settings.cache();
    }

    /** The same store, except that it fails where this one would go to the network. */
    public ModelStore offline() {
        return new ModelStore(settings.offlineEnvironment(), progress);
    }

    /** Opens a folder, or a hub name with an optional {@code @revision}. */
    public ModelFiles open(String reference) {
        return openListed(reference);
    }

    /**
     * Opens what {@link #open} does, and GGUF too: a file, or a folder or hub name that has one, with an optional
     * {@code :QUANTISATION} or {@code :FILE}. A GGUF file is fetched at once, and looks like any other model.
     */
    public ModelFiles openLanguageModel(String reference) {
        return GgufChoice.open(this, reference);
    }

    ListedFiles openListed(String reference) {
        Path folder = HubSettings.expandHome(reference);
        if (!reference.isEmpty() && Files.isDirectory(folder)) {
            return new FolderFiles(reference, folder.toAbsolutePath().normalize());
        }
        Matcher parts = HUB_NAME.matcher(reference);
        if (!parts.matches()) {
            throw new ModelException("the model '" + reference + "' is neither a folder nor a hub name such as "
                    + "openai/whisper-base");
        }
        String name = parts.group("name");
        String revision = parts.group("revision") == null ? "main" : parts.group("revision");
        return new HubFiles(new Hub(settings, name), new HubCache(settings.cache(), name), revision, progress);
    }
}
