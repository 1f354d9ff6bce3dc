package dev.antiphon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.antiphon.testing.Fixtures;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.AutoComplete;

class ClassArchiveTest {
    @TempDir
    Path folder;

    @Test
    void aLaterJvmTakesTheListedClassesFromTheArchive() throws Exception {
        Path jar = Path.of(AutoComplete.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        String classPath = jar + ":" + folder;
        Path list =
                Files.writeString(folder.resolve("list"), "java/lang/Object id: 0\npicocli/AutoComplete id: 1\npicoc");
        Path archive = folder.resolve("classes.jsa");
        String options = "@" + Fixtures.root().resolve("cli/jvm.options");

        ClassArchive.make(archive, List.of(options, "-XX:DumpLoadedClassList=" + list), classPath);

        Process later = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        options,
                        "-XX:SharedArchiveFile=" + archive,
                        "-Xlog:class+load",
                        "-cp",
                        classPath,
                        AutoComplete.class.getName(),
                        "--help")
                .redirectErrorStream(true)
                .start();
        assertThat(new String(later.getInputStream().readAllBytes(), UTF_8))
                .contains("picocli.AutoComplete source: shared objects file");
    }

    @Test
    void aFailureLeavesNoArchive() throws Exception {
        Path list = Files.writeString(folder.resolve("list"), "java/lang/Object id: 0\n");
        Path jars = Files.createDirectory(folder.resolve("lib"));
        List<String> options = List.of("-XX:+NoSuchOption", "-XX:DumpLoadedClassList=" + list);

        assertThatIOException().isThrownBy(() -> ClassArchive.make(jars.resolve("classes.jsa"), options, ""));
        assertThat(jars).isEmptyDirectory();
    }
}
