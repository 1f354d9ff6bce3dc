package dev.antiphon.gateway;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;

/** The network before one replica. Cut, it is as if the replica had been killed; frozen, as if it had been stopped. */
final class Wire implements AutoCloseable {
    private final ServerSocket entrance = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private volatile CountDownLatch thawed = new CountDownLatch(0);

    Wire(int port) throws IOException {
        Thread.ofVirtual().start(() -> {
            try {
                while (true) {
                    Socket near = entrance.accept();
                    Socket far = new Socket(InetAddress.getLoopbackAddress(), port);
                    carry(near, far);
                    carry(far, near);
                }
            } catch (IOException e) {
                // It is closed.
            }
        });
    }

    String address() {
        return "127.0.0.1:" + entrance.getLocalPort();
    }

    /** Later connections work. */
    void cut() throws IOException {
        for (Socket socket : Set.copyOf(sockets)) {
            socket.close();
        }
    }

    void freeze() {
        thawed = new CountDownLatch(1);
    }

    void thaw() {
        thawed.countDown();
    }

    private void carry(Socket from, Socket to) {
        sockets.add(from);
        Thread.ofVirtual().start(() -> {
            byte[] buffer = new byte[16 << 10];
            try (from;
                    to) {
                to.setTcpNoDelay(true);
                for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
                    thawed.await();
                    to.getOutputStream().write(buffer, 0, count);
                }
            } catch (IOException | InterruptedException e) {
                // It is cut.
            }
            sockets.remove(from);
        });
    }

    @Override
    public void close() throws IOException {
        entrance.close();
        thaw();
        cut();
    }
}
