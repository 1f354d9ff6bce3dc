package dev.antiphon.cli;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.internals.Exit;
import org.apache.kafka.controller.ReplicationControlManager;
import org.apache.kafka.metadata.storage.Formatter;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A real Kafka broker and its KRaft controller, on loopback, whose log lasts as long as the process. */
final class Broker implements AutoCloseable {
    private static final int NODE = 1;

    /** Not zero: a failed write gives its room back, and old records go on being deleted. */
    private static final long FULL_DISK_BYTES = 20_000_000;

    private static final String SETTINGS = """
            process.roles=broker,controller
            controller.listener.names=CONTROLLER
            auto.create.topics.enable=false

            # One node: nothing to replicate, hand over or wait for.
            offsets.topic.replication.factor=1
            offsets.topic.num.partitions=1
            transaction.state.log.replication.factor=1
            transaction.state.log.min.isr=1
            share.coordinator.state.topic.replication.factor=1
            share.coordinator.state.topic.min.isr=1
            controlled.shutdown.enable=false
            group.initial.rebalance.delay.ms=0
            # It is unfenced by a heartbeat, and must not be fenced when models take the cores or the laptop sleeps.
            broker.heartbeat.interval.ms=500
            broker.session.timeout.ms=86400000

            # Few threads and small buffers: the cleaner alone would take 128 MB.
            num.network.threads=1
            num.io.threads=2
            num.recovery.threads.per.data.dir=1
            background.threads=2
            group.coordinator.threads=1
            log.cleaner.dedupe.buffer.size=2097152
            offsets.load.buffer.size=1048576
            transaction.state.log.load.buffer.size=1048576
            metric.reporters=

            # Disk use is capped. Our topics bring limits of their own; these hold for any other, and for Kafka's.
            log.retention.bytes=33554432
            log.segment.bytes=8388608
            log.index.size.max.bytes=65536
            log.retention.check.interval.ms=2000
            log.initial.task.delay.ms=2000
            log.segment.delete.delay.ms=1000
            offsets.topic.segment.bytes=4194304
            metadata.log.segment.bytes=8388608
            metadata.max.retention.bytes=16777216
            metadata.log.max.record.bytes.between.snapshots=4194304
            metadata.max.idle.interval.ms=0
            """;

    private final Path folder;
    private final String address;
    private @Nullable KafkaRaftServer server;
    private boolean closed;

    /** Chooses the address, so that clients can be set up while it starts. A port of 0 takes any free one. */
    Broker(Path folder, int port) {
        this.folder = folder;
        this.address = Ports.LOOPBACK + ":" + Ports.requireFree(Ports.LOOPBACK, port);
    }

    String address() {
        return address;
    }

    synchronized void start() {
        if (closed) {
            return;
        }
        // It calls each late heartbeat an error, though here a late one changes nothing.
        if (LoggerFactory.getLogger(ReplicationControlManager.class) instanceof Logger heartbeats) {
            heartbeats.setLevel(Level.OFF);
        }
        // Kafka ends the process when it cannot go on, and would leave its log behind.
        Exit.Procedure abort = (_, message) -> Shutdown.abort("Kafka has stopped: " + fatalCause(message));
        Exit.setExitProcedure(abort);
        Exit.setHaltProcedure(abort);
        try {
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
                    .setNodeId(NODE)
                    .setClusterId(Uuid.randomUuid().toString())
                    .setControllerListenerName("CONTROLLER")
                    .setMetadataLogDirectory(folder.toString())
                    .addDirectory(folder.toString())
                    .run();
            server = new KafkaRaftServer(KafkaConfig.fromProps(settings(), false), Time.SYSTEM);
            server.startup();
        } catch (Exception e) {
            throw new CommandException("Kafka cannot start: " + CommandException.innermostReason(e), e);
        }
    }

    /** Kafka seldom gives a message. */
    private String fatalCause(@Nullable String message) {
        if (Files.isDirectory(folder) && folder.toFile().getUsableSpace() < FULL_DISK_BYTES) {
            return "the disk is full at " + Scratch.parent() + "; make room or set TMPDIR";
        }
        return message == null ? "it cannot keep its log in " + folder : message;
    }

    private Properties settings() throws IOException {
        String controller = Ports.LOOPBACK + ":" + Ports.requireFree(Ports.LOOPBACK, 0);
        Properties settings = new Properties();
        settings.load(new StringReader(SETTINGS));
        settings.setProperty("node.id", Integer.toString(NODE));
        settings.setProperty("listeners", "PLAINTEXT://" + address + ",CONTROLLER://" + controller);
        settings.setProperty("advertised.listeners", "PLAINTEXT://" + address);
        settings.setProperty("controller.quorum.voters", NODE + "@" + controller);
        settings.setProperty("log.dirs", folder.toString());
        return settings;
    }

    /** Waits for a start in progress, which would otherwise go on writing to the folder. */
    @Override
    public synchronized void close() {
        closed = true;
        if (server != null) {
            server.shutdown();
            server.awaitShutdown();
            server = null;
        }
    }
}
