package dev.antiphon.testing.kafka;

import java.net.InetSocketAddress;

/** A broker and its KRaft controller, with one disk that lasts until it is closed. */
interface Node extends AutoCloseable {
    /** Starts it, or starts it again on what its disk holds, and gives the address of its CLIENT listener. */
    InetSocketAddress start() throws Exception;

    void stop();

    @Override
    void close();

    /** The settings that name its three listeners. Only the CLIENT one is reached from outside. */
    static String listeners(String clientHost, int client, int inner, int controller, String advertised) {
        return """
                listeners=CLIENT://%s:%d,INNER://127.0.0.1:%d,CONTROLLER://127.0.0.1:%d
                advertised.listeners=CLIENT://%s,INNER://127.0.0.1:%3$d
                controller.quorum.voters=1@127.0.0.1:%4$d
                """.formatted(clientHost, client, inner, controller, advertised);
    }
}
