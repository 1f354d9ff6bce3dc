package dev.antiphon.cli.drill;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/**
 * A WebSocket client that sends frames which were made beforehand. A thousand of the JDK's, which encode and mask every
 * message, would take the cores from the gateway that is being measured. One thread may send while another reads.
 */
final class BareSocket implements AutoCloseable {
    private static final int LAST = 0x80;
    private static final int MASKED = 0x80;
    private static final int TEXT = 1;
    private static final int CLOSE = 8;

    private final Socket socket;
    private final DataInputStream in;

    BareSocket(int port, String path) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setTcpNoDelay(true);
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream(), 1 << 15));
        send(("GET " + path + " HTTP/1.1\r\nHost: 127.0.0.1:" + port
                        + "\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                        + "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n")
                .getBytes(ISO_8859_1));
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
            head.append((char) in.readUnsignedByte());
        }
        assertThat(head).startsWith("HTTP/1.1 101");
    }

    /** Of an event under 64 KiB. Its mask is zero, and so changes nothing. */
    static byte[] frame(Map<String, Object> event) {
        byte[] json = JsonMapper.shared().writeValueAsBytes(event);
        boolean brief = json.length < 126;
        ByteBuffer frame = ByteBuffer.allocate(json.length + (brief ? 6 : 8)).put((byte) (LAST | TEXT));
        if (brief) {
            frame.put((byte) (MASKED | json.length));
        } else {
            frame.put((byte) (MASKED | 126)).putShort((short) json.length);
        }
        return frame.putInt(0).put(json).array();
    }

    void send(byte[] frame) throws IOException {
        socket.getOutputStream().write(frame);
    }

    /** The next event. Pings go unanswered, since the gateway takes any message for a pong. */
    byte[] next() throws IOException {
        ByteArrayOutputStream message = new ByteArrayOutputStream();
        while (true) {
            int first = in.readUnsignedByte();
            int length = in.readUnsignedByte();
            byte[] payload =
                    new byte[length == 126 ? in.readUnsignedShort() : length == 127 ? (int) in.readLong() : length];
            in.readFully(payload);
            int kind = first & 0xf;
            if (kind == CLOSE) {
                throw new EOFException("the gateway closed the socket: " + new String(payload, UTF_8));
            }
            if (kind <= TEXT) {
                message.writeBytes(payload);
                if ((first & LAST) != 0) {
                    return message.toByteArray();
                }
            }
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
