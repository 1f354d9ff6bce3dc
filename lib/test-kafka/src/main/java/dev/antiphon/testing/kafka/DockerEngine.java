package dev.antiphon.testing.kafka;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Whether a Docker engine answers. Testcontainers' own search takes seconds to find none, and logs errors. */
final class DockerEngine {
    private static final String LOCAL = "unix:///var/run/docker.sock";

    private DockerEngine() {}

    /** Asks at {@code DOCKER_HOST}, or without it at the local socket, and nowhere else. */
    static boolean answers(Map<String, String> environment) throws InterruptedException {
        String host = environment.getOrDefault("DOCKER_HOST", "");
        boolean tls = !environment.getOrDefault("DOCKER_TLS_VERIFY", "").isEmpty();
        FutureTask<Boolean> ping = new FutureTask<>(() -> ping(URI.create(host.isEmpty() ? LOCAL : host), tls));
        Thread.startVirtualThread(ping);
        try {
            return ping.get(2, TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException none) {
            return false;
        } finally {
            ping.cancel(true);
        }
    }

    private static boolean ping(URI host, boolean tls) throws IOException {
        SocketAddress address = switch (host.getScheme()) {
            case "unix" -> UnixDomainSocketAddress.of(host.getPath());
            case "tcp" -> new InetSocketAddress(host.getHost(), host.getPort());
            default -> throw new IOException("Testcontainers cannot reach " + host);
        };
        try (SocketChannel engine = SocketChannel.open(address)) {
            if (tls && address instanceof InetSocketAddress) {
                return true; // The handshake is left to Testcontainers, which has the certificates.
            }
            engine.write(ByteBuffer.wrap("GET /_ping HTTP/1.0\r\nHost: docker\r\n\r\n".getBytes(US_ASCII)));
            return new String(Channels.newInputStream(engine).readNBytes(12), US_ASCII).matches("HTTP/1\\.. 200");
        }
    }
}
