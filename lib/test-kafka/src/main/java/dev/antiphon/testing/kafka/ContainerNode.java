package dev.antiphon.testing.kafka;

import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.Ports;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Objects;
import org.apache.kafka.common.Uuid;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.images.builder.Transferable;

/** Apache's image of Kafka, run by Testcontainers. Its disk is the container's own. */
final class ContainerNode implements Node {
    private static final String IMAGE = "apache/kafka:4.4.0";
    private static final int PORT = 9092;

    private final GenericContainer<?> container = new GenericContainer<>(IMAGE);

    ContainerNode(String settings, String advertised) {
        String file = settings + Node.listeners("0.0.0.0", PORT, 9093, 9094, advertised) + "log.dirs=/tmp/test-kafka\n";
        String command = "/opt/kafka/bin/kafka-storage.sh format --ignore-formatted -c /tmp/test.properties -t "
                + Uuid.randomUuid() + " && exec /opt/kafka/bin/kafka-server-start.sh /tmp/test.properties";
        container
                .withExposedPorts(PORT)
                .withCopyToContainer(Transferable.of(file), "/tmp/test.properties")
                .withCommand("sh", "-c", command)
                .waitingFor(
                        Wait.forLogMessage(".*Kafka Server started.*", 1).withStartupTimeout(Duration.ofMinutes(2)));
    }

    @Override
    public InetSocketAddress start() {
        if (container.getContainerId() == null) {
            container.start();
        } else {
            container
                    .getDockerClient()
                    .startContainerCmd(container.getContainerId())
                    .exec();
        }
        // Docker may choose another port at each start, and Testcontainers remembers only the first.
        Ports ports = container.getCurrentContainerInfo().getNetworkSettings().getPorts();
        Ports.Binding[] bindings = Objects.requireNonNull(ports.getBindings().get(ExposedPort.tcp(PORT)));
        return new InetSocketAddress(container.getHost(), Integer.parseInt(bindings[0].getHostPortSpec()));
    }

    @Override
    public void stop() {
        container.getDockerClient().stopContainerCmd(container.getContainerId()).exec();
    }

    @Override
    public void close() {
        container.stop();
    }
}
