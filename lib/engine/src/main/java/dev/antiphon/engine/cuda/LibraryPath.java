package dev.antiphon.engine.cuda;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The folders in which NVIDIA's libraries are looked for, before the system's loader is asked. */
record LibraryPath(List<Path> folders) {
    static final String SETTING = "ANTIPHON_CUDA_LIBS";
    static final int OLDEST_CUDA = 12;
    static final int NEWEST_CUDA = 13;

    static LibraryPath of(Map<String, String> environment) {
        List<Path> folders = new ArrayList<>();
        for (String folder : environment.getOrDefault(SETTING, "").split(File.pathSeparator, -1)) {
            if (!folder.isEmpty()) {
                folders.add(Path.of(folder));
            }
        }
        for (String home : List.of(environment.getOrDefault("CUDA_HOME", ""), "/usr/local/cuda")) {
            if (!home.isEmpty()) {
                folders.add(Path.of(home, "lib64"));
                folders.add(Path.of(home, "lib"));
            }
        }
        return new LibraryPath(List.copyOf(folders));
    }

    /** A library of the toolkit, such as {@code nvrtc}, of a major version that a driver for {@code cuda} can run. */
    Optional<NativeLibrary> loadToolkit(String name, int cuda) {
        return load(IntStream.rangeClosed(OLDEST_CUDA, Math.min(cuda, NEWEST_CUDA))
                .mapToObj(major -> "lib" + name + ".so." + major)
                .toList()
                .reversed());
    }

    /** The first of {@code files} that loads from the first folder that has one. */
    Optional<NativeLibrary> load(List<String> files) {
        List<String> candidates = new ArrayList<>();
        for (Path folder : folders) {
            files.stream()
                    .map(folder::resolve)
                    .filter(Files::isRegularFile)
                    .forEach(file -> candidates.add(file.toAbsolutePath().toString()));
        }
        candidates.addAll(files);
        return candidates.stream()
                .flatMap(file -> NativeLibrary.load(file).stream())
                .findFirst();
    }
}
