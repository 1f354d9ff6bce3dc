package dev.antiphon.testing.kafka;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.metadata.storage.Formatter;
import org.jspecify.annotations.Nullable;

/** Kafka in the test's own JVM. */
final class EmbeddedNode implements Node {
    private final String settings;
    private final String advertised;
    private final Path disk = Files.createTempDirectory("test-kafka");
    private @Nullable KafkaRaftServer server;

    EmbeddedNode(String settings, String advertised) throws Exception {
        this.settings = settings;
        this.advertised = advertised;
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
                .setClusterId(Uuid.randomUuid().toString())
                .setNodeId(1)
                .addDirectory(disk.toString())
                .setMetadataLogDirectory(disk.toString())
                .setControllerListenerName("CONTROLLER")
                .run();
    }

    @Override
    public InetSocketAddress start() throws IOException {
        InetAddress loopback = InetAddress.ofLiteral("127.0.0.1");
        Properties all = new Properties();
        InetSocketAddress address;
        try (ServerSocket client = new ServerSocket(0, 1, loopback);
                ServerSocket inner = new ServerSocket(0, 1, loopback);
                ServerSocket controller = new ServerSocket(0, 1, loopback)) {
            address = new InetSocketAddress(loopback, client.getLocalPort());
            all.load(new StringReader(settings
                    + Node.listeners(
                            "127.0.0.1",
                            address.getPort(),
                            inner.getLocalPort(),
                            controller.getLocalPort(),
                            advertised)));
        }
        all.setProperty("log.dirs", disk.toString());
        server = new KafkaRaftServer(KafkaConfig.fromProps(all, false), Time.SYSTEM);
        server.startup();
        return address;
    }

    @Override
    public void stop() {
        if (server != null) {
            server.shutdown();
            server.awaitShutdown();
            server = null;
        }
    }

    @Override
    public void close() {
        stop();
        try {
            Utils.delete(disk.toFile());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
