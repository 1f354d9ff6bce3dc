package dev.antiphon.models;

import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;

/** A folder or a hub repository, which can say what it holds. */
interface ListedFiles extends ModelFiles {
    /** The names of the files, fetched or not. A folder gives only those at its top. */
    Set<String> list();

    /** Those that are on disk, which asks nobody. */
    default Set<String> fetched() {
        return list();
    }

    static Set<String> in(Path folder) {
        File[] files = folder.toFile().listFiles(File::isFile);
        return files == null
                ? Set.of()
                : Arrays.stream(files).map(File::getName).collect(Collectors.toSet());
    }
}
