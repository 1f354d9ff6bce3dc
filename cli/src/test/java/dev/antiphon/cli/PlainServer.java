package dev.antiphon.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** HTTP and WebSocket on loopback with nothing buffered, so that a script decides when each byte leaves. */
final class PlainServer implements AutoCloseable {
    /** Answers one POST, or holds one socket. */
    @FunctionalInterface
    interface Script {
        void play(Call call) throws IOException, InterruptedException;
    }

    /** Of the POSTs, in order. */
    final Queue<String> bodies = new ConcurrentLinkedQueue<>();

    private final ServerSocket listener = new ServerSocket(0, 1024, InetAddress.getLoopbackAddress());
    private final Script script;

    PlainServer(Script script) throws IOException {
        this.script = script;
        Thread.ofPlatform().daemon().start(this::accept);
    }

    String url() {
        return "http://" + Ports.LOOPBACK + ":" + listener.getLocalPort() + "/v1";
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private void accept() {
        try {
            while (true) {
                Socket socket = listener.accept();
                Thread.ofPlatform().daemon().start(() -> serve(socket));
            }
        } catch (IOException closed) {
            // The test is over.
        }
    }

    private void serve(Socket socket) {
        try (socket) {
            socket.setTcpNoDelay(true);
            Call call = new Call(socket);
            if (call.path.equals("/v1/models")) {
                call.whole(200, "{'data':[{'id':'/home/someone/scripted.gguf'}]}");
            } else if (call.path.equals("/v1/status")) {
                call.whole(404, "Not found");
            } else {
                bodies.add(call.body);
                script.play(call);
            }
        } catch (IOException | InterruptedException hungUp) {
            // The client's own figures tell.
        }
    }

    /** In the JSON that it is given to send, single quotes stand for double ones. */
    static final class Call {
        final String path;
        final String body;
        private final Map<String, String> headers = new HashMap<>();
        private final DataInputStream in;
        private final Socket socket;

        Call(Socket socket) throws IOException {
            this.socket = socket;
            in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
            path = line().split(" ", -1)[1];
            for (String line = line(); !line.isEmpty(); line = line()) {
                String[] header = line.split(": *", 2);
                headers.put(header[0].toLowerCase(Locale.ROOT), header[1]);
            }
            body = new String(in.readNBytes(Integer.parseInt(headers.getOrDefault("content-length", "0"))), UTF_8);
        }

        void whole(int status, String json) throws IOException {
            begin(status, "application/json");
            chunk(bytes(json));
            end();
        }

        void begin(int status, String type) throws IOException {
            write("HTTP/1.1 " + status + " Scripted\r\nContent-Type: " + type
                    + "\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n");
        }

        void event(String json) throws IOException {
            chunk(bytes("data: " + json + "\n\n"));
        }

        void chunk(byte[] piece) throws IOException {
            write(Integer.toHexString(piece.length) + "\r\n" + new String(piece, ISO_8859_1) + "\r\n");
        }

        void end() throws IOException {
            chunk(new byte[0]);
        }

        void upgrade() throws IOException {
            try {
                byte[] proof = MessageDigest.getInstance("SHA-1")
                        .digest(bytes(headers.get("sec-websocket-key") + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"));
                write("HTTP/1.1 101 Scripted\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: "
                        + Base64.getEncoder().encodeToString(proof) + "\r\n\r\n");
            } catch (NoSuchAlgorithmException e) {
                throw new IOException(e);
            }
        }

        /** Empty when the client hangs up. A message is one frame of under 64 KiB. */
        String receive() throws IOException {
            boolean closing = (in.readByte() & 0xf) == 8;
            int length = in.readByte() & 0x7f;
            length = length == 126 ? in.readUnsignedShort() : length;
            byte[] mask = in.readNBytes(4);
            byte[] message = in.readNBytes(length);
            for (int i = 0; i < message.length; i++) {
                message[i] ^= mask[i % 4];
            }
            if (closing) {
                write("\u0088\0");
            }
            return closing ? "" : new String(message, UTF_8);
        }

        void send(String json) throws IOException {
            byte[] message = bytes(json);
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            DataOutputStream frame = new DataOutputStream(bytes);
            frame.write(0x81);
            frame.write(Math.min(126, message.length));
            if (message.length >= 126) {
                frame.writeShort(message.length);
            }
            frame.write(message);
            write(bytes.toString(ISO_8859_1));
        }

        private synchronized void write(String bytes) throws IOException {
            socket.getOutputStream().write(bytes.getBytes(ISO_8859_1));
        }

        private String line() throws IOException {
            StringBuilder line = new StringBuilder();
            for (int c; (c = in.readUnsignedByte()) != '\n'; ) {
                line.append((char) c);
            }
            return line.toString().strip();
        }

        private static byte[] bytes(String json) {
            return json.replace('\'', '"').getBytes(UTF_8);
        }
    }
}
