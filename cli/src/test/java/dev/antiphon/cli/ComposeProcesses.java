package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.models.ModelStore;
import dev.antiphon.testing.Fixtures;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * The compose file's services as plain processes, run from a release. Commands, variables and ports are the file's and
 * the Dockerfile's. Only what a container has to itself is replaced:
 *
 * <ul>
 *   <li>{@code 0.0.0.0} and {@code 127.0.0.1}, by a loopback address for each service, which the JVM's hosts file gives
 *       its name. No other name resolves, except for {@code pull}.
 *   <li>Each volume's path, by a folder. That of the models is this machine's store, to save the download.
 * </ul>
 */
final class ComposeProcesses implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final Pattern OWN_ADDRESS = Pattern.compile("\\b(0\\.0\\.0\\.0|127\\.0\\.0\\.1)\\b");

    private final Path folder;
    private final Path release;
    private final JsonNode services;
    private final Dockerfile image;
    private final Map<String, String> addresses = new LinkedHashMap<>();
    private final Map<String, Child> running = new HashMap<>();

    ComposeProcesses(Path folder, Map<String, String> variables) throws IOException, InterruptedException {
        this.folder = folder;
        services = Compose.services(folder, variables);
        image = Dockerfile.target(services.at("/pull/build/target").asString());

        release = folder.resolve("a release");
        String layOut = Fixtures.root().resolve("scripts/launcher/lay-out.sh").toString();
        new Child(new ProcessBuilder(layOut, release.toString(), productClassPath()), folder)
                .finish()
                .output();
        Files.createSymbolicLink(
                Files.createDirectory(folder.resolve("bin")).resolve("antiphon"), release.resolve("antiphon"));

        // A network of this process's own, since the ports are fixed.
        long pid = ProcessHandle.current().pid();
        StringBuilder hosts = new StringBuilder();
        for (String name : services.propertyNames()) {
            addresses.put(name, "127.%d.%d.%d".formatted(1 + pid / 256 % 250, pid % 256, 1 + addresses.size()));
            hosts.append(addresses.get(name)).append(' ').append(name).append('\n');
        }
        Files.writeString(folder.resolve("hosts"), hosts);
    }

    /** As {@code docker compose up --wait}. */
    void up() throws IOException, InterruptedException {
        startKafka();
        launch("pull", command("pull")).finish().output();
        for (String name : addresses.keySet()) {
            if (!name.equals("pull") && !running.containsKey(name)) {
                running.put(name, launch(name, command(name)));
            }
        }
        for (String name : running.keySet()) {
            awaitHealth(name, true);
        }
    }

    /** Where the port that the gateway publishes leads. */
    URI gateway() {
        return URI.create("http://" + addresses.get("gateway") + ":"
                + services.at("/gateway/ports/0/target").asInt());
    }

    Child process(String name) {
        return running.get(name);
    }

    /** As {@code docker compose exec}. */
    Child.Result exec(String name, List<String> command) throws IOException, InterruptedException {
        return launch(name, command).finish();
    }

    void awaitHealth(String name, boolean healthy) throws IOException, InterruptedException {
        List<String> check = Compose.strings(services.at("/" + name + "/healthcheck/test"));
        assertThat(check).startsWith("CMD");
        long start = System.nanoTime();
        while ((exec(name, check.subList(1, check.size())).status() == 0) != healthy) {
            if (!process(name).process.isAlive() || System.nanoTime() - start > PATIENCE.toNanos()) {
                String fate = process(name).process.isAlive() ? " ran out of time: " : " ended: ";
                throw new AssertionError(name + fate + process(name).stop());
            }
            Thread.sleep(300);
        }
    }

    @Override
    public void close() {
        running.values().forEach(Child::close);
    }

    /** The two steps of the image's entry point, by the same classes: its variables become a file, and the broker starts. */
    private void startKafka() throws IOException {
        Path defaults = Files.createDirectory(folder.resolve("kafka-defaults"));
        for (String file : List.of("server.properties", "log4j2.yaml", "tools-log4j2.yaml")) {
            Files.createFile(defaults.resolve(file));
        }
        String entryPoint = """
                java -XX:TieredStopAtLevel=1 -cp "$0/lib/*" kafka.docker.KafkaDockerWrapper setup \\
                    --default-configs-dir "$1" --mounted-configs-dir "$1/none" --final-configs-dir . &&
                exec java -XX:TieredStopAtLevel=1 $KAFKA_HEAP_OPTS -cp "$0/lib/*" kafka.Kafka server.properties
                """;
        running.put("kafka", launch("kafka", List.of("sh", "-c", entryPoint, release.toString(), defaults.toString())));
    }

    /** Without what only the tests bring, as far as a name tells. Spring works differently when it finds Kotlin. */
    private static String productClassPath() {
        return Stream.of(System.getProperty("java.class.path").split(":", -1))
                .filter(entry ->
                        !entry.matches(".*/(test-classes|([^/]*kotlin|openai|junit|archunit|assertj)[^/]*\\.jar)"))
                .collect(Collectors.joining(":"));
    }

    private List<String> command(String name) {
        List<String> command = new ArrayList<>(image.entryPoint());
        command.addAll(Compose.strings(services.path(name).path("command")));
        return command;
    }

    private Child launch(String name, List<String> command) throws IOException {
        Path home = Files.createDirectories(folder.resolve(name));
        // env looks the program up on the PATH that it is given.
        ProcessBuilder builder = new ProcessBuilder("env").directory(home.toFile());
        command.forEach(word -> builder.command().add(withOwnAddress(name, word)));

        Map<String, String> environment = builder.environment();
        if (name.equals("pull")) {
            // The way to the hub, such as a proxy and its certificates, is this machine's.
            environment.keySet().removeIf(variable -> variable.startsWith("ANTIPHON_"));
        } else {
            environment.clear();
            environment.put("JDK_JAVA_OPTIONS", "-Djdk.net.hosts.file=" + folder.resolve("hosts"));
        }
        String java = System.getProperty("java.home");
        environment.put("JAVA_HOME", java);
        environment.put("PATH", folder + "/bin:" + java + "/bin:" + System.getenv("PATH"));
        environment.put("TMPDIR", home.toString());

        Map<String, String> stated = new HashMap<>(name.equals("kafka") ? Map.of() : image.environment());
        stated.putAll(Compose.environment(services.path(name)));
        stated.forEach((variable, value) -> environment.put(variable, onOwnVolume(name, withOwnAddress(name, value))));
        return new Child(builder, home);
    }

    private String withOwnAddress(String name, String text) {
        return OWN_ADDRESS.matcher(text).replaceAll(Matcher.quoteReplacement(addresses.get(name)));
    }

    private String onOwnVolume(String name, String path) {
        for (JsonNode volume : services.path(name).path("volumes")) {
            String target = volume.path("target").asString();
            if (path.startsWith(target)) {
                boolean models = volume.path("source").asString("").equals("models");
                return (models ? ModelStore.fromEnvironment().folder() : folder.resolve(name))
                        + path.substring(target.length());
            }
        }
        return path;
    }
}
