package dev.antiphon.cli;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.UnknownHostException;

final class Ports {
    static final String LOOPBACK = "127.0.0.1";

    private Ports() {}

    /** Returns {@code port} if it could be listened on just now, or for 0 one that could. */
    static int requireFree(String host, int port) {
        if (port < 0 || port > 0xffff) {
            throw new CommandException("the port must be from 0 to 65535, but is " + port);
        }
        try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getByName(host))) {
            return probe.getLocalPort();
        } catch (UnknownHostException e) {
            throw new CommandException("the host " + host + " is unknown", e);
        } catch (IOException e) {
            throw CommandException.reason(e).contains("in use")
                    ? new CommandException(
                            "port " + port + " on " + host + " is already in use; choose another with --port", e)
                    : CommandException.cannot("listen on port " + port + " of " + host, e);
        }
    }
}
