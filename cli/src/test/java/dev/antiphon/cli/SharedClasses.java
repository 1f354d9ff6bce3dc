package dev.antiphon.cli;

import dev.antiphon.testing.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.springframework.util.FileSystemUtils;

/** A {@link ClassArchive} for the tests' many JVMs. As under the launcher, the first server makes it. */
final class SharedClasses {
    private static final Path FOLDER = Fixtures.root().resolve("cli/target/class-archive");
    private static final Path ARCHIVE = FOLDER.resolve("classes.jsa");

    /** An earlier run's archive is of other jars. */
    private static boolean asked;

    private SharedClasses() {}

    /** For a server's JVM. Empty after the first time. */
    static synchronized List<String> optionsToMake() throws IOException {
        if (asked) {
            return List.of();
        }
        FileSystemUtils.deleteRecursively(FOLDER);
        Files.createDirectories(FOLDER);
        asked = true;
        return List.of(
                "-XX:DumpLoadedClassList=" + FOLDER.resolve("loaded-classes"), "-Dantiphon.class-archive=" + ARCHIVE);
    }

    /** Empty until it has been made. */
    static synchronized List<String> optionsToUse() {
        return asked && Files.exists(ARCHIVE) ? List.of("-XX:SharedArchiveFile=" + ARCHIVE) : List.of();
    }
}
