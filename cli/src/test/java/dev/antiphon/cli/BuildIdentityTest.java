package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;

/** What the launcher tells the JVM of its source, with a real git. */
class BuildIdentityTest {
    private record Identity(String id, String commit) {}

    @AutoClose
    private ScriptedMachine machine;

    private Path source;

    @BeforeEach
    void makeMachine(@TempDir Path folder) throws IOException {
        machine = new ScriptedMachine(folder);
        machine.addRealTool("git");
        source = machine.checkout.resolve("cli/src/main/java/Main.java");
        Files.writeString(machine.checkout.resolve(".gitignore"), ".build\ntarget\n");
    }

    @Test
    void eachUncommittedSourceHasItsOwnIdAndACommitCostsNoBuild() throws Exception {
        git(machine.checkout, "init");
        String first = commit(machine.checkout);
        Identity clean = launch();
        assertThat(clean).isEqualTo(new Identity("1.2+" + first.substring(0, 7), first));

        String one = idWith(source, "one");
        assertThat(one).startsWith(clean.id() + ".changed.");
        assertThat(idWith(source, "two")).isNotIn(one, clean.id());
        assertThat(idWith(source, "one")).isEqualTo(one);
        assertThat(idWith(source, "")).isEqualTo(clean.id());
        assertThat(idWith(source.resolveSibling("Untracked.java"), "")).isNotIn(one, clean.id());

        List<String> builds = machine.calls();
        String second = commit(machine.checkout);
        assertThat(launch()).isEqualTo(new Identity("1.2+" + second.substring(0, 7), second));
        assertThat(machine.calls()).isEqualTo(builds);
    }

    @Test
    void anArchiveHasNoCommitEvenInsideAnotherRepository() throws Exception {
        git(machine.top, "init");
        commit(machine.top);
        Identity unpacked = launch();
        assertThat(unpacked.id()).matches("1\\.2\\+source\\.[0-9a-f]{8}");
        assertThat(unpacked.commit()).isEmpty();

        machine.hide("git");
        Files.writeString(machine.checkout.resolve("cli/src/test/java/MainTest.java"), "not the server's");
        FileSystemUtils.deleteRecursively(machine.checkout.resolve(".build"));
        assertThat(launch()).isEqualTo(unpacked);
        assertThat(idWith(source, "one")).isNotEqualTo(unpacked.id());
    }

    private String idWith(Path file, String text) throws Exception {
        // A file's date moves in ticks of a few milliseconds, and must pass the last build's.
        Thread.sleep(20);
        Files.writeString(file, text);
        return launch().id();
    }

    private Identity launch() throws Exception {
        List<String> arguments =
                machine.launch("doctor").finish().output().lines().toList();
        String classPath = arguments.get(arguments.indexOf("-cp") + 1);
        Properties recorded = new Properties();
        Path last = Path.of(classPath.substring(classPath.lastIndexOf(':') + 1));
        try (Reader reader = Files.newBufferedReader(last.resolve("antiphon-build.properties"))) {
            recorded.load(reader);
        }
        return new Identity(recorded.getProperty("id"), recorded.getProperty("commit"));
    }

    private String commit(Path repository) throws Exception {
        git(repository, "add", ".");
        git(repository, "-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-m", "Change");
        return git(repository, "rev-parse", "HEAD").strip();
    }

    private String git(Path repository, String... args) throws Exception {
        return machine.start(Stream.concat(Stream.of("bin/git", "-C", repository.toString()), Stream.of(args))
                        .toList())
                .finish()
                .output();
    }
}
