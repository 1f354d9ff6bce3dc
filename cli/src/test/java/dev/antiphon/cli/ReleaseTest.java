package dev.antiphon.cli;

import static dev.antiphon.cli.ScriptedMachine.ARCHIVE_WANTED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.cli.Child.Result;
import dev.antiphon.testing.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;

/** The two ways in which Antiphon reaches a machine: an archive and a clone. */
class ReleaseTest {
    @AutoClose
    private ScriptedMachine machine;

    @BeforeEach
    void makeMachine(@TempDir Path folder) throws IOException {
        machine = new ScriptedMachine(folder);
        for (String tool : List.of("chmod", "git", "gzip", "tar", "tr")) {
            machine.addRealTool(tool);
        }
        Files.writeString(machine.checkout.resolve("cli/jvm.options"), "");
    }

    @Test
    void anArchiveRunsThroughALinkWithoutItsCheckoutMavenOrGit() throws Exception {
        Path release = unpackRelease();
        FileSystemUtils.deleteRecursively(machine.checkout);
        Files.delete(machine.top.resolve("library.jar"));
        machine.hide("mvn", "git");
        Files.createSymbolicLink(machine.top.resolve("bin/antiphon"), release.resolve("antiphon"));
        List<String> files = datedFiles(release);

        Result result = run("bin/antiphon", "serve");

        List<String> arguments = result.output().lines().toList();
        assertThat(arguments).contains("@" + release + "/cli/jvm.options").endsWith("serve");
        assertThat(arguments.get(arguments.indexOf("-cp") + 1))
                .isEqualTo("%1$s/lib/cli.jar:%1$s/lib/library.jar:%1$s/lib/identity", release);
        assertThat(result.err()).isEmpty();
        assertThat(datedFiles(release)).isEqualTo(files);
        assertThat(run("bin/antiphon", "test", "cli").output()).endsWith("Main\ntest\ncli\n");
    }

    @Test
    void aReleaseKeepsItsClassArchiveInACacheThatLasts() throws Exception {
        Path release = unpackRelease();
        List<String> files = datedFiles(release);
        String launcher = release + "/antiphon";
        Path temporary = Files.createDirectory(machine.top.resolve("tmp"));
        machine.environment.put("TMPDIR", temporary + "/");

        Path archive = ScriptedMachine.wantedArchive(run(launcher, "serve").output());
        assertThat(archive).hasParentRaw(machine.top.resolve(".cache/antiphon/classes"));
        Files.createFile(archive);
        assertThat(run(launcher, "serve").output())
                .contains("-XX:SharedArchiveFile=" + archive)
                .doesNotContain(ARCHIVE_WANTED);
        assertThat(datedFiles(release)).isEqualTo(files);

        // Another release in the same place, whose jars are no newer than the archive.
        Files.writeString(release.resolve("lib/identity/antiphon-build.properties"), "id=1.1\n");
        assertThat(run(launcher, "serve").output()).contains(ARCHIVE_WANTED).doesNotContain(archive.toString());
        assertThat(archive).doesNotExist();

        // The second cannot be made, since a file is in its way.
        for (Path cache : List.of(temporary.resolve("cache"), Path.of(launcher))) {
            machine.environment.put("XDG_CACHE_HOME", cache.toString());
            Result result = run(launcher, "serve");
            assertThat(result.output()).endsWith("serve\n").doesNotContain(ARCHIVE_WANTED);
            assertThat(result.err()).isEmpty();
        }
    }

    @Test
    void aReleaseNamesAJarThatItHasLost() throws Exception {
        Path release = unpackRelease();
        Files.delete(release.resolve("lib/library.jar"));

        run(release + "/antiphon", "doctor").assertOneLineFailure(1, "lib/library.jar is missing");
    }

    @Test
    void librariesOfOneNameAreBothKeptAndListedWithTheirLicences() throws Exception {
        String own = library("org/one/core/1/core-1", """
                <licenses>\r
                  <license><name>MIT</name><url>https://example.org/mit</url></license>\r
                  <license>\r
                    <name>BSD</name>\r
                  </license>\r
                </licenses>""");
        String inherited = library(
                "org/two/core/1/core-1",
                "<parent><groupId>org.all</groupId><artifactId>top</artifactId><version>7</version></parent>");
        library("org/all/top/7/top-7", "<licenses><license><name>Apache-2.0</name></license></licenses>");
        machine.environment.put("LIBRARIES", own + ":" + inherited);

        Path release = unpackRelease();

        assertThat(Files.readAllLines(release.resolve("THIRD-PARTY.txt")).stream()
                        .map(String::strip))
                .endsWith("core-1.jar", "MIT https://example.org/mit", "BSD", "", "core-1.jar", "Apache-2.0");
        assertThat(Files.readAllLines(release.resolve("lib/class-path")).subList(1, 3))
                .extracting(name -> Files.readString(release.resolve("lib/" + name)))
                .containsExactly(own, inherited);
    }

    @Test
    void packagingNamesAFolderThatItCannotUse() throws Exception {
        machine.launch("package", "library.jar").finish().assertOneLineFailure(1, "cannot write", "library.jar");
        machine.launch("package", "--zip").finish().assertOneLineFailure(2, "--zip");
    }

    @Test
    void aShallowCloneRunsThoughGitWouldGiveItWindowsLineEnds() throws Exception {
        Files.copy(Fixtures.root().resolve(".gitattributes"), machine.checkout.resolve(".gitattributes"));
        Files.writeString(
                machine.top.resolve(".gitconfig"),
                "[user]\nname=Test\nemail=test@example.org\n[core]\nautocrlf=true\n");
        String origin = machine.checkout.toString();
        run("bin/git", "-C", origin, "init").output();
        run("bin/git", "-C", origin, "add", ".").output();
        run("bin/git", "-C", origin, "commit", "-m", "Begin").output();
        run("bin/git", "clone", "--depth=1", machine.checkout.toUri().toString(), "a clone")
                .output();

        assertThat(run("a clone/antiphon", "doctor").output()).endsWith("Main\ndoctor\n");
        assertThat(machine.top.resolve("a clone/.build/identity/antiphon-build.properties"))
                .content()
                .containsPattern("id=1\\.2\\+[0-9a-f]{7}\n");
    }

    private Path unpackRelease() throws Exception {
        assertThat(machine.launch("package", "out put").finish().output()).isEqualTo("out put/antiphon-1.2.tar.gz\n");
        run("bin/tar", "-xzf", "out put/antiphon-1.2.tar.gz", "-C", "out put").output();
        return machine.top.resolve("out put/antiphon-1.2");
    }

    /** Puts a pom and a jar in a Maven repository, and returns the jar's path, which is also what the jar holds. */
    private String library(String name, String pom) throws IOException {
        Path jar = machine.top.resolve("my repository/" + name + ".jar");
        Files.createDirectories(jar.getParent());
        Files.writeString(machine.top.resolve("my repository/" + name + ".pom"), "<project>" + pom + "</project>");
        return Files.writeString(jar, jar.toString()).toString();
    }

    private static List<String> datedFiles(Path folder) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.map(path -> path + " " + path.toFile().lastModified()).toList();
        }
    }

    private Result run(String... command) throws Exception {
        return machine.start(List.of(command)).finish();
    }
}
