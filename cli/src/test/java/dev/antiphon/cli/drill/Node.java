package dev.antiphon.cli.drill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.cli.Child;
import dev.antiphon.cli.Main;
import dev.antiphon.testing.Wait;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** One process of a cluster, which keeps its address when it is started again. */
final class Node implements AutoCloseable {
    /** Below the ports that the system gives to outgoing connections, so that none takes that of a stopped node. */
    private static final AtomicInteger NEXT_PORT =
            new AtomicInteger(20_000 + (int) (ProcessHandle.current().pid() % 200) * 50);

    /** A drill that is interrupted goes on for a moment, and must leave no process behind. */
    static volatile boolean exiting;

    final String role;
    final int port = freePort();

    private final Path folder;
    private final Class<?> main;
    private final List<String> options = new ArrayList<>();
    private final List<String> args = new ArrayList<>();
    private volatile Child child;

    /** Runs {@code antiphon run ROLE}. */
    Node(String role, Path folder) {
        this(role, folder, Main.class);
        args.addAll(List.of("run", role, "--port", Integer.toString(port)));
    }

    Node(String role, Path folder, Class<?> main) {
        this.role = role;
        this.folder = folder;
        this.main = main;
        if (!Drill.LONG) {
            // Starting is most of the short form, and the broker does without C2.
            options.addAll(
                    List.of("-XX:+UseSerialGC", "-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote"));
            if (role.equals("kafka")) {
                options.add("-XX:TieredStopAtLevel=1");
            }
        }
    }

    static int freePort() {
        while (true) {
            try (ServerSocket probe =
                    new ServerSocket(NEXT_PORT.getAndIncrement(), 1, InetAddress.getLoopbackAddress())) {
                return probe.getLocalPort();
            } catch (IOException taken) {
                // The next one, then.
            }
        }
    }

    /** A few at a time: a JVM that waits for its compiler spends what share of a core it gets. */
    static void startAll(List<Node> nodes) throws Exception {
        try (Load<String> starts = new Load<>(Runtime.getRuntime().availableProcessors() + 1, nodes.size(), n -> {
            nodes.get(n).start();
            return nodes.get(n).awaitListening();
        })) {
            starts.awaitEnd();
        }
    }

    /** Of {@code antiphon.NAME}, from its next start on. */
    Node set(String name, Object value) {
        return option("-Dantiphon." + name + "=" + value);
    }

    Node option(String ofTheJvm) {
        options.add(ofTheJvm);
        return this;
    }

    String address() {
        return "127.0.0.1:" + port;
    }

    /** Does not wait, and leaves a running node as it is. */
    void start() throws IOException {
        assertThat(exiting).as("the tests' JVM is exiting").isFalse();
        if (!isAlive()) {
            child = Child.java(folder, Map.of("MALLOC_ARENA_MAX", "2"), options, main, args);
        }
    }

    String awaitListening() throws Exception {
        return child.awaitAddress();
    }

    boolean isAlive() {
        return child != null && child.process.isAlive();
    }

    long pid() {
        return child.process.pid();
    }

    Duration cpuTime() {
        return child.process.info().totalCpuDuration().orElseThrow();
    }

    String log() throws IOException {
        return child.log();
    }

    void freeze() throws Exception {
        child.signal("STOP");
    }

    void thaw() throws Exception {
        child.signal("CONT");
    }

    /** By SIGKILL. */
    void kill() {
        child.process.destroyForcibly().onExit().join();
    }

    /** Sends SIGTERM, and does not wait. */
    void terminate() {
        child.process.toHandle().destroy();
    }

    void awaitCleanExit() throws Exception {
        assertThat(child.process.waitFor(Wait.PATIENCE)).as("%s ends", this).isTrue();
        assertThat(child.process.exitValue())
                .as("the status of %s, which said: %s", this, log())
                .isZero();
    }

    @Override
    public void close() {
        if (child != null) {
            child.close();
        }
    }

    @Override
    public String toString() {
        return role + ":" + port;
    }
}
