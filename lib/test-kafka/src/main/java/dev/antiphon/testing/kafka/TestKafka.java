package dev.antiphon.testing.kafka;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;

/** A real broker: in a container where a Docker engine answers, and in this JVM elsewhere. Tests cannot tell which. */
public final class TestKafka implements AutoCloseable {
    private static final String SETTINGS = """
            node.id=1
            process.roles=broker,controller
            controller.listener.names=CONTROLLER
            inter.broker.listener.name=INNER
            listener.security.protocol.map=CLIENT:PLAINTEXT,INNER:PLAINTEXT,CONTROLLER:PLAINTEXT
            offsets.topic.replication.factor=1
            offsets.topic.num.partitions=1
            group.initial.rebalance.delay.ms=0
            group.min.session.timeout.ms=1000
            broker.heartbeat.interval.ms=500
            broker.session.timeout.ms=86400000
            num.network.threads=1
            num.io.threads=2
            log.cleaner.dedupe.buffer.size=2097152
            log.index.size.max.bytes=65536
            metric.reporters=
            """;

    private final Wire wire = new Wire();
    private final String settings;
    private final Map<String, String> operator;
    private Node node;

    /** Starts one that lets anybody in. Like most, it makes a topic that a producer asks for. */
    public TestKafka() throws Exception {
        this("", Map.of());
    }

    /**
     * Starts one with settings of its own.
     *
     * @param more lines of {@code server.properties}, which win over the usual ones; clients use the listener CLIENT
     * @param operator the client properties of a user who may do anything
     */
    public TestKafka(String more, Map<String, String> operator) throws Exception {
        this.settings = SETTINGS + more;
        this.operator = operator;
        node = newNode();
        start();
    }

    /** HOST:PORT, the same through every restart. */
    public String address() {
        return wire.address();
    }

    /** The caller closes it. */
    public Admin admin() {
        Map<String, Object> all = new HashMap<>(operator);
        all.put("bootstrap.servers", address());
        all.put("enable.metrics.push", false);
        return Admin.create(all);
    }

    /** As SIGSTOP looks to a client. */
    public void freeze() {
        wire.freeze(true);
    }

    public void thaw() {
        wire.freeze(false);
    }

    /** As {@code kill -9} looks to a client: every connection drops, with no word. */
    public void kill() {
        wire.cut();
    }

    /** After {@link #kill}, with all that it had stored. Returns once it answers. */
    public void restart() throws Exception {
        node.stop();
        start();
    }

    /** After {@link #kill}, as a new cluster on an empty disk. */
    public void restartEmpty() throws Exception {
        node.close();
        node = newNode();
        start();
    }

    private Node newNode() throws Exception {
        return DockerEngine.answers(System.getenv())
                ? new ContainerNode(settings, address())
                : new EmbeddedNode(settings, address());
    }

    private void start() throws Exception {
        wire.connect(node.start());
        try (Admin admin = admin()) {
            admin.describeCluster(new DescribeClusterOptions().timeoutMs(120_000))
                    .nodes()
                    .get();
        }
    }

    @Override
    public void close() throws IOException {
        wire.close();
        node.close();
    }
}
