package dev.antiphon.cli;

import static dev.antiphon.cli.ScriptedMachine.ARCHIVE_WANTED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.cli.Child.Result;
import dev.antiphon.testing.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LauncherTest {
    private static final String BUILD = "mvn on jvm/jdk";

    /** Runs a command on a terminal of its own, and types the first argument. */
    private static final String TERMINAL = """
            import os, pty, sys
            pid, terminal = pty.fork()
            if pid == 0:
                os.execv(sys.argv[2], sys.argv[2:])
            os.write(terminal, sys.argv[1].encode() + b"\\n")
            try:
                while text := os.read(terminal, 4096):
                    os.write(1, text)
            except OSError:
                pass
            sys.exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
            """;

    @AutoClose
    private ScriptedMachine machine;

    @BeforeEach
    void makeMachine(@TempDir Path folder) throws IOException {
        machine = new ScriptedMachine(folder);
    }

    @Test
    void becomesJava25ThroughALinkFromAnotherFolder() throws Exception {
        Files.createSymbolicLink(machine.top.resolve("near"), Path.of("my checkout/antiphon"));
        Files.createSymbolicLink(machine.top.resolve("bin/far"), Path.of("../near"));

        Child child = machine.start(List.of("bin/far", "ask", "two  words *", ""));
        Result result = child.finish();

        assertThat(result.out().lines())
                .startsWith("java 25.0.1", "pid " + child.process.pid(), "in " + machine.top)
                .endsWith("dev.antiphon.cli.Main", "ask", "two  words *", "");
        assertThat(result.err()).hasLineCount(1).startsWith("Building");
        assertThat(machine.calls()).containsExactly(BUILD);
    }

    @ParameterizedTest
    @CsvSource({
        "my checkout/cli/src/main/java/Main.java, touch, 2",
        "my checkout/cli/src/main/java/Main.java, delete, 2",
        "my checkout/cli/pom.xml, touch, 2",
        "library.jar, delete, 2",
        "my checkout/cli/src/test/java/MainTest.java, touch, 1",
        "my checkout/README.md, touch, 1"
    })
    void buildsAgainOnlyWhenItMust(String file, String change, int builds) throws Exception {
        machine.launch("doctor").finish();
        try (Stream<Path> paths = Files.walk(machine.checkout)) {
            for (Path path : paths.toList()) {
                Files.setLastModifiedTime(path, FileTime.from(Instant.EPOCH));
            }
        }
        if (change.equals("delete")) {
            Files.delete(machine.top.resolve(file));
        } else {
            Files.writeString(machine.top.resolve(file), "changed");
        }

        assertRuns(machine.launch("doctor").finish());
        assertThat(machine.calls()).hasSize(builds);
    }

    @Test
    void asksTheFirstServerForAClassArchiveAndUsesItWhileItSuits() throws Exception {
        assertThat(machine.launch("doctor").finish().out()).doesNotContain(ARCHIVE_WANTED);
        Path archive = Files.createFile(
                ScriptedMachine.wantedArchive(machine.launch("serve").finish().out()));
        String used = "-XX:SharedArchiveFile=" + archive;

        // As after a commit that needs no build.
        Files.setLastModifiedTime(
                machine.checkout.resolve(".build/identity"),
                FileTime.from(Instant.now().plusSeconds(60)));
        assertThat(machine.launch("serve").finish().out()).contains(used).doesNotContain(ARCHIVE_WANTED);

        machine.environment.put("ANTIPHON_JAVA_OPTS", "-XX:+UseZGC");
        assertThat(machine.launch("serve").finish().out())
                .contains("-XX:+UseZGC")
                .doesNotContain(used, ARCHIVE_WANTED);
        machine.environment.remove("ANTIPHON_JAVA_OPTS");

        // The libraries are then newer.
        Files.setLastModifiedTime(archive, FileTime.from(Instant.EPOCH));
        assertThat(machine.launch("serve").finish().out())
                .contains(ARCHIVE_WANTED + archive)
                .doesNotContain(used);
    }

    @Test
    void twoLaunchersBuildOnce() throws Exception {
        machine.environment.put("BUILD_SECONDS", "1");
        try (Child first = machine.launch("doctor");
                Child second = machine.launch("doctor")) {
            assertRuns(first.finish());
            assertRuns(second.finish());
        }
        assertThat(machine.calls()).containsExactly(BUILD);
    }

    @Test
    void takesOverTheLockOfADeadLauncher() throws Exception {
        Child dead = machine.start(List.of("bin/id"));
        dead.finish();
        Path lock = Files.createDirectory(machine.checkout.resolve(".build")).resolve("lock");
        Files.createSymbolicLink(lock, Path.of(Long.toString(dead.process.pid())));

        assertRuns(machine.launch("doctor").finish());
    }

    @ParameterizedTest
    @CsvSource({
        "Could not transfer artifact, check the network",
        "No space left on device, the disk is full",
        "cannot find symbol, cannot find symbol"
    })
    void explainsAFailedBuildAndTriesAgainNextTime(String error, String words) throws Exception {
        machine.environment.put("BUILD_FAILS", error);
        assertRefuses(machine.launch("serve").finish(), words);

        machine.environment.remove("BUILD_FAILS");
        assertRuns(machine.launch("serve").finish());
    }

    @ParameterizedTest
    @CsvSource({"jdk, openjdk-25-jdk-headless", "mvn, maven", "espeak-ng, espeak-ng", "ffmpeg, ffmpeg"})
    void rootInstallsJustWhatIsMissing(String tool, String itsPackage) throws Exception {
        machine.addPackageManager("apt-get");
        machine.hide(tool);

        assertRuns(machine.launch("serve").finish());
        assertThat(machine.calls())
                .containsExactly(
                        "apt-get update -qq", "apt-get install -y -qq --no-install-recommends " + itsPackage, BUILD);
    }

    @ParameterizedTest
    @CsvSource({
        "dnf, dnf install -y -q java-25-openjdk-devel espeak-ng ffmpeg-free maven",
        "pacman, pacman -S --needed --noconfirm jdk25-openjdk espeak-ng ffmpeg maven",
        "apk, apk add -q openjdk25-jdk espeak-ng ffmpeg maven",
        "brew, brew install openjdk@25 espeak-ng ffmpeg maven"
    })
    void usesThePackageManagerThatIsThere(String manager, String command) throws Exception {
        machine.addPackageManager(manager);
        machine.hide("jdk", "mvn", "espeak-ng", "ffmpeg");

        assertRuns(machine.launch("serve").finish());
        assertThat(machine.calls()).endsWith(command, BUILD);
    }

    @Test
    void turnsToCondaForgeWhenTheSystemHasNoJdk25() throws Exception {
        machine.addPackageManager("apt-get");
        machine.environment.put("KNOWN_JDKS", "");
        machine.hide("jdk");
        assertRefuses(machine.launch("serve").finish(), "missing JDK 25", "curl -fL https://api.adoptium.net/");

        machine.addPackageManager("micromamba");
        assertRuns(machine.launch("serve").finish());
        assertThat(machine.calls()).endsWith("mvn on .cache/antiphon/conda/jdk/lib/jvm");
    }

    @Test
    void printsTheCommandsWhenItCannotAsk() throws Exception {
        beAUserWithout("espeak-ng", "mvn");

        assertRefuses(
                machine.launch("serve").finish("y\n"),
                "missing espeak-ng, Maven",
                "sudo apt-get install -y -qq --no-install-recommends espeak-ng maven\n");
        assertThat(machine.calls()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"y", "n", ""})
    void installsForAUserOnlyAfterAYes(String answer) throws Exception {
        beAUserWithout("espeak-ng");

        Result result = machine.start(List.of(
                        Fixtures.python().toString(), "-c", TERMINAL, answer, machine.checkout + "/antiphon", "serve"))
                .finish();

        assertThat(result.out()).contains("Go ahead?");
        assertThat(machine.calls().contains("sudo")).isEqualTo(answer.equals("y"));
        assertThat(result.status()).isEqualTo(answer.equals("y") ? 0 : 1);
    }

    @Test
    void showsWhyAnInstallFailed() throws Exception {
        machine.addPackageManager("dnf");
        machine.environment.put("INSTALL_FAILS", "yes");
        machine.hide("espeak-ng");

        assertRefuses(machine.launch("serve").finish(), "the mirror is down", "missing espeak-ng");
    }

    @Test
    void goesOnWithoutWhatTheCommandCanSpare() throws Exception {
        beAUserWithout("ffmpeg");
        Result withoutFfmpeg = machine.launch("serve").finish();
        assertRuns(withoutFfmpeg);
        assertThat(withoutFfmpeg.err()).contains("FFmpeg is missing", "--no-install-recommends ffmpeg");

        machine.hide("espeak-ng", "mvn");
        assertRuns(machine.launch("doctor").finish());
        assertRuns(machine.launch("serve", "--help").finish());
        assertRuns(machine.launch("transcribe", "talk.wav").finish());
        assertRuns(machine.launch("serve", "--talker", "Qwen/Qwen3-TTS-12Hz-0.6B-CustomVoice")
                .finish());
        assertRuns(machine.launch("ask", "Hello", "--url", "127.0.0.1:1").finish());
    }

    @Test
    void theTestsNeedANodeThatTheSystemMayNotHave() throws Exception {
        beAUserWithout();
        machine.addPackageManager("micromamba");
        assertRefuses(machine.launch("test").finish(), "missing Node.js 20.19 or later", "conda-forge nodejs=22\n");

        Files.writeString(machine.top.resolve("bin/apt-cache"), "#!/bin/sh\necho 'Version: 20.19.2+dfsg-1'\n");
        assertRefuses(machine.launch("test").finish(), "--no-install-recommends nodejs npm");
    }

    @Test
    void theTestsNeedOpenSsl3() throws Exception {
        beAUserWithout();
        machine.addPackageManager("micromamba");
        assertRefuses(machine.launch("test").finish(), "OpenSSL 3", " curl openssl");

        Path openssl = Files.writeString(machine.top.resolve("bin/openssl"), "#!/bin/sh\necho LibreSSL 3.3.6\n");
        assertThat(openssl.toFile().setExecutable(true)).isTrue();
        assertRefuses(machine.launch("test").finish(), "OpenSSL 3", "conda-forge openssl\n");

        Files.writeString(openssl, "#!/bin/sh\necho OpenSSL 3.0.2\n");
        assertThat(machine.launch("test").finish().err()).contains("Chromium").doesNotContain("OpenSSL");
    }

    @Test
    void theTestsTakeLlamaCppFromThePathOrElseFromCondaForge() throws Exception {
        machine.addPackageManager("micromamba");
        replaceTheTestsWith("prepare_rare_tools; echo \"$ANTIPHON_TEST_LLAMA_SERVER\"");
        Path installed = machine.top.resolve(".cache/antiphon/conda/llama-server/bin/llama-server");

        assertThat(machine.launch("test").finish().output()).isEqualTo(installed + "\n");
        assertThat(machine.calls())
                .map(call -> call.replaceFirst(".* -c conda-forge ", ""))
                .startsWith("llama.cpp=*=cpu*", "docker-compose");

        Path own = Files.copy(installed, machine.top.resolve("bin/llama-server"));
        assertThat(machine.launch("test").finish().output()).isEqualTo(own + "\n");
    }

    @Test
    void aFailedJobShowsItsOwnOutputAndStopsTheOthers() throws Exception {
        replaceTheTestsWith("""
                slow() { sleep 300 & echo $! > sleeper; wait; }
                broken() { until [ -s sleeper ]; do sleep 0.1; done; echo "line 7 is wrong"; false; echo "went on"; }
                start_job greeting echo hello
                start_job linting broken
                start_job sleeping slow
                await_jobs
                """);

        Result result = machine.launch("test").finish();

        assertThat(result.err()).isEqualTo("line 7 is wrong\nantiphon: linting failed\n");
        assertThat(result.status()).isOne();
        long sleeper =
                Long.parseLong(Files.readString(machine.top.resolve("sleeper")).strip());
        // Where nothing reaps orphans, an ended one stays listed, but without a command.
        for (int tries = 0;
                ProcessHandle.of(sleeper)
                        .flatMap(process -> process.info().command())
                        .isPresent();
                tries++) {
            assertThat(tries).as("tries until the other job has ended").isLessThan(1000);
            Thread.sleep(20);
        }
    }

    @Test
    void namesAModuleThatDoesNotExist() throws Exception {
        machine.launch("test", "nowhere").finish().assertOneLineFailure(2, "no module named nowhere");
    }

    @ParameterizedTest
    @CsvSource({
        "drill, 'KafkaDrill,RollingRestartDrill'",
        "drill rolling-restart, RollingRestartDrill",
        "drill fuzz KafkaDrill, 'WavFuzzTest,KafkaDrill'"
    })
    void drillsRunInTheirLongForm(String command, String classes) throws Exception {
        machine.addRealTool("tr");
        for (String name : List.of("KafkaDrill", "RollingRestartDrill", "WavFuzzTest")) {
            Files.createFile(machine.checkout.resolve("cli/src/test/java/" + name + ".java"));
        }

        machine.launch(command.split(" ", -1)).finish().output();

        assertThat(machine.top.resolve("maven-arguments"))
                .content()
                .endsWith("test -Dtest=" + classes + " -Dantiphon.drill=long -Dantiphon.fuzz.rounds=200000\n");
        machine.launch("drill", "fire").finish().assertOneLineFailure(2, "fire", "kafka, rolling-restart, fuzz");
    }

    private void replaceTheTestsWith(String commands) throws IOException {
        Path launcher = machine.checkout.resolve("antiphon");
        Files.writeString(launcher, Files.readString(launcher).replace("run_tests \"$@\"", commands));
    }

    private void beAUserWithout(String... tools) throws IOException {
        machine.addPackageManager("apt-get");
        machine.environment.put("USER_ID", "1000");
        machine.hide(tools);
    }

    private static void assertRuns(Result result) {
        assertThat(result.out()).as(result.err()).startsWith("java 25.0.1\n");
        assertThat(result.status()).isZero();
    }

    private static void assertRefuses(Result result, String... words) {
        assertThat(result.err()).contains(words);
        assertThat(result.out()).isEmpty();
        assertThat(result.status()).isEqualTo(1);
    }
}
