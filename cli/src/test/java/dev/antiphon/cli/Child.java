package dev.antiphon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.testing.Fixtures;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A process that a test started. Closing it kills what is left of it. */
public final class Child implements AutoCloseable {
    /** Only against a hang: on two slow cores the longest command, an evaluation of 220 sentences, takes many minutes. */
    private static final Duration PATIENCE = Duration.ofMinutes(20);

    record Result(int status, String out, String err) {
        /** Of a process that must have succeeded. */
        String output() {
            assertThat(status).as(err).isZero();
            return out;
        }

        void assertOneLineFailure(int expectedStatus, String... words) {
            assertThat(err).hasLineCount(1).startsWith("antiphon: ").contains(words);
            assertThat(out).isEmpty();
            assertThat(status).isEqualTo(expectedStatus);
        }
    }

    public final Process process;
    private final Path out;
    private final Path err;

    /** Its output goes to files in {@code folder}. */
    Child(ProcessBuilder builder, Path folder) throws IOException {
        out = Files.createTempFile(folder, "out", ".log");
        err = Files.createTempFile(folder, "err", ".log");
        process =
                builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    }

    /**
     * The command, from the classes under test, in a JVM such as the launcher would start. It runs in {@code folder},
     * and makes its temporary folder there.
     */
    static Child antiphon(Path folder, Map<String, String> environment, String... args) throws IOException {
        return java(folder, environment, List.of(), Main.class, List.of(args));
    }

    /** The same for any program, and with more options for its JVM. */
    public static Child java(
            Path folder, Map<String, String> environment, List<String> options, Class<?> main, List<String> args)
            throws IOException {
        Path scratch = Files.createTempDirectory(folder, RunFolder.PREFIX);
        List<String> command = new ArrayList<>(List.of(
                "sh",
                "-c",
                "exec \"$@\" 3>&2 2>/dev/null",
                "sh",
                System.getProperty("java.home") + "/bin/java",
                "@" + Fixtures.root().resolve("cli/jvm.options"),
                "-Dantiphon.stderr-descriptor=3",
                // Most clients cannot send a seed, and small models sometimes missay or mishear a word.
                "-Dantiphon.talker.default-seed=1",
                "-Dantiphon.thinker.default-seed=1",
                "-Djava.io.tmpdir=" + scratch,
                "-cp",
                classPath()));
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> option.startsWith("-XX:UseAVX="))
                .forEach(command::add);
        command.addAll(SharedClasses.optionsToUse());
        command.addAll(options);
        command.add(main.getName());
        command.addAll(args);
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().put("TMPDIR", scratch.toString());
        builder.environment().putAll(environment);
        return new Child(builder, folder);
    }

    /**
     * Without Kotlin, which only the tests' OpenAI client brings: Spring works differently when it finds it. Folders come
     * last, as an archive of classes needs.
     */
    private static String classPath() {
        return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> !entry.matches(".*kotlin-[^/]*\\.jar"))
                .sorted(Comparator.comparing(entry -> !entry.endsWith(".jar")))
                .collect(Collectors.joining(File.pathSeparator));
    }

    /** Waits until {@code serve} or {@code run} is ready, and returns the address that it printed. */
    public String awaitAddress() throws IOException, InterruptedException {
        for (long start = System.nanoTime(); !Files.readString(out).endsWith("\n"); Thread.sleep(50)) {
            assertThat(process.isAlive() && System.nanoTime() - start < PATIENCE.toNanos())
                    .as("ready or still starting, after saying: %s", Files.readString(err))
                    .isTrue();
        }
        return Files.readString(out).strip().replaceFirst(".* is listening on ", "");
    }

    /** What it has written to standard error so far. */
    public String log() throws IOException {
        return Files.readString(err);
    }

    /** Sends it a signal that Java cannot, such as {@code STOP}. */
    public void signal(String name) throws IOException, InterruptedException {
        Process kill = new ProcessBuilder("sh", "-c", "kill -s " + name + " " + process.pid()).start();
        assertThat(kill.waitFor()).as("the status of kill").isZero();
    }

    Result finish() throws IOException, InterruptedException {
        return finish("");
    }

    Result finish(String input) throws IOException, InterruptedException {
        try (Child _ = this) {
            try (var stdin = process.getOutputStream()) {
                stdin.write(input.getBytes(UTF_8));
            }
            assertThat(process.waitFor(PATIENCE)).as("the process ends").isTrue();
            return new Result(process.exitValue(), Files.readString(out), Files.readString(err));
        }
    }

    /** By SIGTERM. The JVM treats Ctrl-C alike, but a test run in the background inherits that signal as ignored. */
    Result stop() throws IOException, InterruptedException {
        process.toHandle().destroy();
        return finish();
    }

    @Override
    public void close() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
    }
}
