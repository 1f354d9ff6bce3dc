package dev.antiphon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.antiphon.eval.client.Connection;
import dev.antiphon.eval.validate.Launcher;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** {@code serve} in a JVM of its own, with this one's options, so that its start, compiler and memory are fresh. */
record ServerProcess(Process process, Connection connection, Duration startup) implements Launcher.Launched {
    private static final Duration START_LIMIT = Duration.ofMinutes(15);
    private static final Duration STOP_LIMIT = Duration.ofSeconds(30);
    private static final String FAILURE = "antiphon: ";

    /** Its standard error goes to {@code log}. */
    static ServerProcess start(Settings given, Path log) throws IOException, InterruptedException {
        Settings settings = OwnServer.settings(given);
        Path scratch = Files.createTempDirectory(Scratch.folder(), RunFolder.PREFIX);
        ProcessBuilder builder = command(settings, scratch).redirectError(log.toFile());
        long began = System.nanoTime();
        Process process = builder.start();
        CompletableFuture<Boolean> ready = new CompletableFuture<>();
        var _ = ready.completeOnTimeout(false, START_LIMIT.toSeconds(), TimeUnit.SECONDS)
                .thenAccept(inTime -> {
                    if (!inTime) {
                        kill(process);
                    }
                });
        try (BufferedReader output = process.inputReader()) {
            String address = output.lines()
                    .filter(line -> line.startsWith(ServeCommand.LISTENING))
                    .map(line -> line.substring(ServeCommand.LISTENING.length()))
                    .findFirst()
                    .orElse(null);
            boolean inTime = ready.complete(true);
            if (address == null) {
                throw new CommandException(
                        inTime
                                ? lastWords(log, process.waitFor())
                                : "the server was not ready within " + START_LIMIT.toMinutes() + " minutes");
            }
            var connection = new Connection(URI.create(address), OwnServer.key(settings));
            return new ServerProcess(process, connection, Duration.ofNanos(System.nanoTime() - began));
        }
    }

    /** Keys go in the environment, since every user of the machine can read a command line. */
    static ProcessBuilder command(Settings settings, Path scratch) {
        ProcessBuilder builder = new ProcessBuilder();
        builder.environment().put("TMPDIR", scratch.toString());
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> !option.startsWith("-Dantiphon.stderr-descriptor="))
                .forEach(command::add);
        command.add("-Djava.io.tmpdir=" + scratch);
        settings.flags().forEach((name, value) -> {
            if (name.endsWith(".key") || name.endsWith(".api-key")) {
                builder.environment().put(name.replaceAll("[.-]", "_").toUpperCase(Locale.ROOT), value);
            } else {
                command.add("-D" + name + "=" + value);
            }
        });
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName(), "serve"));
        return builder.command(command);
    }

    private static String lastWords(Path log, int status) throws IOException {
        return new String(Files.readAllBytes(log), UTF_8)
                .lines()
                .filter(line -> line.startsWith(FAILURE))
                .map(line -> line.substring(FAILURE.length()))
                .findFirst()
                .orElse("the server ended with status " + status + " before it was ready; see " + log.getFileName());
    }

    @Override
    public OptionalLong peakResidentBytes() {
        try (Stream<String> status = Files.lines(Path.of("/proc", Long.toString(process.pid()), "status"))) {
            return status.filter(line -> line.startsWith("VmHWM:"))
                    .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
                    .findFirst();
        } catch (IOException _) {
            return OptionalLong.empty();
        }
    }

    @Override
    public void close() {
        process.destroy();
        try {
            if (!process.waitFor(STOP_LIMIT)) {
                kill(process);
            }
        } catch (InterruptedException e) {
            kill(process);
            Thread.currentThread().interrupt();
        }
    }

    private static void kill(Process process) {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
    }
}
