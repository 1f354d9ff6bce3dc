package dev.antiphon.cli;

import com.sun.management.OperatingSystemMXBean;
import dev.antiphon.engine.Devices;
import dev.antiphon.models.ModelException;
import dev.antiphon.models.ModelStore;
import dev.antiphon.models.QwenTtsFiles;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** One thing that {@code doctor} has looked at. */
record Check(String name, Status status, String detail) {
    enum Status {
        OK,
        /** The server runs without it. */
        NOTE,
        FAIL
    }

    private static final long DEFAULT_MODELS_ON_DISK = 1_200_000_000L;
    private static final long DEFAULT_MODELS_RESIDENT = 2_500_000_000L;

    static List<Check> all(Settings settings) throws InterruptedException {
        ModelStore store = ModelStore.fromEnvironment();
        List<Check> checks = new ArrayList<>(List.of(
                new Check("jdk", Status.OK, Runtime.version() + " in " + System.getProperty("java.home")),
                processor(),
                memory(),
                program(
                        "espeak-ng",
                        "--version",
                        speaksWithPiper(store.offline(), settings) ? Status.FAIL : Status.NOTE),
                program("ffmpeg", "-version", Status.NOTE),
                disk("model-disk", store.folder(), DEFAULT_MODELS_ON_DISK, Status.NOTE),
                disk("temp-disk", Scratch.parent(), Scratch.NEEDED_BYTES, Status.FAIL)));
        for (Stage stage : Stage.values()) {
            Optional<Check> remote = stage == Stage.THINKER ? RemoteThinker.check(settings) : Optional.empty();
            checks.add(remote.orElseGet(() -> model(stage, store.offline(), settings)));
        }
        checks.add(new Vad(settings).check(store.offline()));
        checks.add(Devices.whyNoCuda()
                .map(why -> new Check("cuda", settings.device().equals("cuda") ? Status.FAIL : Status.NOTE, why))
                .orElseGet(() -> new Check("cuda", Status.OK, "a GPU can be used")));
        return checks;
    }

    /** Only Piper needs espeak-ng. What is wrong with a talker's files is for the talker's own check to say. */
    private static boolean speaksWithPiper(ModelStore offline, Settings settings) {
        try {
            return QwenTtsFiles.find(offline, Stage.TALKER.model(settings)).isEmpty();
        } catch (ModelException e) {
            return false;
        }
    }

    /** By reflection, so that a JVM without the module can say so. */
    private static Check processor() {
        try {
            Object species = Class.forName("jdk.incubator.vector.FloatVector")
                    .getField("SPECIES_PREFERRED")
                    .get(null);
            Object lanes = Class.forName("jdk.incubator.vector.VectorSpecies")
                    .getMethod("length")
                    .invoke(species);
            int cores = Runtime.getRuntime().availableProcessors();
            return new Check("cpu", Status.OK, cores + " cores, vectors of " + lanes + " float lanes");
        } catch (ReflectiveOperationException e) {
            return new Check("cpu", Status.FAIL, "the JVM needs --add-modules=jdk.incubator.vector");
        }
    }

    private static Check memory() {
        long total =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        return total < DEFAULT_MODELS_RESIDENT
                ? new Check(
                        "memory",
                        Status.NOTE,
                        size(total) + "; the default models want " + size(DEFAULT_MODELS_RESIDENT))
                : new Check("memory", Status.OK, size(total));
    }

    static Check program(String name, String versionFlag, Status ifMissing) throws InterruptedException {
        try {
            Process process = new ProcessBuilder(name, versionFlag)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            if (!process.waitFor(10, TimeUnit.SECONDS) || process.exitValue() != 0) {
                process.destroyForcibly();
                return new Check(name, ifMissing, "it is installed, but '" + name + " " + versionFlag + "' fails");
            }
            try (BufferedReader output = process.inputReader()) {
                String version = output.lines().findFirst().orElse("");
                return new Check(name, Status.OK, version.replaceFirst("\\s+(Copyright|Data at).*", ""));
            }
        } catch (IOException e) {
            return new Check(name, ifMissing, "not on the PATH; './antiphon serve' installs it, or says how to");
        }
    }

    private static Check disk(String name, Path folder, long wanted, Status ifShort) {
        File existing = folder.toAbsolutePath().toFile();
        while (!existing.exists() && existing.getParentFile() != null) {
            existing = existing.getParentFile();
        }
        String detail = size(existing.getUsableSpace()) + " free in " + folder;
        return existing.getUsableSpace() < wanted
                ? new Check(name, ifShort, detail + "; a first start wants " + size(wanted))
                : new Check(name, Status.OK, detail);
    }

    private static Check model(Stage stage, ModelStore offline, Settings settings) {
        String model = stage.model(settings);
        if (stage == Stage.ASR_SCORER && !Stage.scorer(settings).equals(model)) {
            model += " with the scorer " + Stage.scorer(settings);
        }
        try {
            stage.pull(offline, settings);
            return new Check(stage.service.label(), Status.OK, model);
        } catch (ModelException e) {
            return e.isNotFetched()
                    ? new Check(
                            stage.service.label(), Status.NOTE, model + " is not on disk; 'antiphon pull' fetches it")
                    : new Check(stage.service.label(), Status.FAIL, CommandException.reason(e));
        }
    }

    private static String size(long bytes) {
        return String.format(Locale.ROOT, "%.1f GB", bytes / 1e9);
    }
}
