package dev.antiphon.cli;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicLong;

/** A second address on loopback for a server, which breaks a connection in the middle of an answer. */
final class BreakingLine implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());

    /** @param bytesLeft of the server's answers. The one connection that takes it below 1 breaks. */
    BreakingLine(int serverPort, AtomicLong bytesLeft) throws IOException {
        Thread.startVirtualThread(() -> {
            try {
                while (true) {
                    Socket client = listener.accept();
                    Socket server = new Socket(listener.getInetAddress(), serverPort);
                    Thread.startVirtualThread(() -> pass(client, server, new AtomicLong(Long.MAX_VALUE)));
                    Thread.startVirtualThread(() -> pass(server, client, bytesLeft));
                }
            } catch (IOException closed) {
                // The test is over.
            }
        });
    }

    String address() {
        return Ports.LOOPBACK + ":" + listener.getLocalPort();
    }

    private static void pass(Socket from, Socket to, AtomicLong bytesLeft) {
        try (from;
                to) {
            byte[] buffer = new byte[4096];
            for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
                long before = bytesLeft.getAndAdd(-count);
                if (before > 0 && before <= count) {
                    return;
                }
                to.getOutputStream().write(buffer, 0, count);
            }
        } catch (IOException closed) {
            // The other direction has ended the connection.
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
