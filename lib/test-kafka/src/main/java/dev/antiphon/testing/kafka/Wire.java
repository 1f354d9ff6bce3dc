package dev.antiphon.testing.kafka;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Carries bytes between clients and a broker, so that its address outlives it, and so that it can seem frozen. */
final class Wire implements AutoCloseable {
    private final ServerSocket door = new ServerSocket(0, 200, InetAddress.ofLiteral("127.0.0.1"));
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private @Nullable InetSocketAddress broker;
    private boolean frozen;

    Wire() throws IOException {
        Thread.ofPlatform().name("test-kafka-wire").daemon().start(this::accept);
    }

    String address() {
        return "127.0.0.1:" + door.getLocalPort();
    }

    synchronized void connect(InetSocketAddress to) {
        broker = to;
    }

    /** Drops every connection at once, and each new one, as the death of a process does. */
    synchronized void cut() {
        broker = null;
        sockets.forEach(this::drop);
        freeze(false);
    }

    /** Connections stay open and new ones are taken, but no byte moves. */
    synchronized void freeze(boolean still) {
        frozen = still;
        notifyAll();
    }

    private void accept() {
        while (!door.isClosed()) {
            try {
                join(door.accept());
            } catch (IOException closed) {
                // The loop ends with the door.
            }
        }
    }

    private synchronized void join(Socket client) {
        if (broker == null) {
            drop(client);
            return;
        }
        Socket server = new Socket();
        sockets.add(client);
        sockets.add(server);
        try {
            server.connect(broker, 5000);
            Thread.startVirtualThread(() -> carry(client, server));
            Thread.startVirtualThread(() -> carry(server, client));
        } catch (IOException away) {
            drop(client);
            drop(server);
        }
    }

    private void carry(Socket from, Socket to) {
        byte[] bytes = new byte[1 << 16];
        try {
            to.setTcpNoDelay(true);
            for (int count; (count = from.getInputStream().read(bytes)) >= 0; ) {
                awaitThaw();
                to.getOutputStream().write(bytes, 0, count);
            }
        } catch (IOException | InterruptedException ended) {
            // Either end may hang up.
        } finally {
            drop(from);
            drop(to);
        }
    }

    private synchronized void awaitThaw() throws InterruptedException {
        while (frozen) {
            wait();
        }
    }

    private void drop(Socket socket) {
        sockets.remove(socket);
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        door.close();
        cut();
    }
}
