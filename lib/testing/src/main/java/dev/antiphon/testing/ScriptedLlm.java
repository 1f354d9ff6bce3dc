package dev.antiphon.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;

/**
 * An OpenAI-compatible server on loopback that says what a test tells it to. It speaks HTTP by hand, so that it can
 * break off or fall silent at any byte, and see the client hang up. In the JSON that it is given, {@code '} is a quote.
 */
public final class ScriptedLlm implements AutoCloseable {
    public static final String CHAT = "/v1/chat/completions";
    public static final String MODELS = "/v1/models";

    /** Answers one request. A stream that it does not {@link Exchange#end} is cut. */
    public interface Script {
        void play(Exchange exchange) throws IOException, InterruptedException;
    }

    /** The bodies of the chat requests so far. */
    public final List<String> chats = new CopyOnWriteArrayList<>();

    /** Gets a permit when a script begins to {@link Exchange#stall}. */
    public final Semaphore stalls = new Semaphore(0);

    /** Gets a permit when the client hangs up on one. */
    public final Semaphore hangups = new Semaphore(0);

    private final ServerSocket listener;
    private final Thread acceptor;
    private final Map<String, Script> routes = new ConcurrentHashMap<>();
    private final Set<Socket> open = ConcurrentHashMap.newKeySet();

    /** It lists one model, {@code scripted}, with a context of 1,000 tokens. A port of 0 takes any free one. */
    public ScriptedLlm(int port) throws IOException {
        listener = new ServerSocket(port, 50, InetAddress.getLoopbackAddress());
        on(MODELS, answering(200, "{'data': [{'id': 'scripted', 'max_model_len': 1000}]}"));
        on(CHAT, saying("Hello."));
        acceptor = Thread.ofPlatform().daemon().start(this::accept);
    }

    public static Script answering(int status, String body) {
        return exchange -> exchange.status(status).write(quoted(body)).end();
    }

    /** A chunk for each piece, and a proper end. */
    public static Script saying(String... pieces) {
        return exchange -> {
            for (String piece : pieces) {
                exchange.delta("{'content': '" + piece + "'}");
            }
            exchange.finish("stop");
        };
    }

    public static String quoted(String json) {
        return json.replace('\'', '"');
    }

    public int port() {
        return listener.getLocalPort();
    }

    public String url() {
        return "http://127.0.0.1:" + port();
    }

    public void on(String path, Script script) {
        routes.put(path, script);
    }

    @Override
    public void close() throws IOException {
        listener.close();
        try {
            // The port takes connections until the blocked accept has returned.
            acceptor.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        for (Socket socket : open) {
            socket.close();
        }
    }

    private void accept() {
        try {
            while (true) {
                Socket socket = listener.accept();
                open.add(socket);
                Thread.ofPlatform().daemon().start(() -> serve(socket));
            }
        } catch (IOException _) {
            // It has been closed.
        }
    }

    private void serve(Socket socket) {
        try (socket) {
            socket.setTcpNoDelay(true);
            Exchange exchange = new Exchange(socket);
            if (exchange.path.equals(CHAT)) {
                chats.add(exchange.body);
            }
            routes.getOrDefault(exchange.path, answering(404, "404 page not found"))
                    .play(exchange);
        } catch (IOException | InterruptedException _) {
            // The client has gone.
        } finally {
            open.remove(socket);
        }
    }

    /** One request, and the answer so far. The status is 200 unless it is set first. */
    public final class Exchange {
        public final String body;
        /** By their names in lower case. */
        public final Map<String, String> headers = new HashMap<>();

        private final String path;
        private final Socket socket;
        private final BufferedReader in;
        private boolean begun;

        private Exchange(Socket socket) throws IOException {
            this.socket = socket;
            in = new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
            path = String.valueOf(in.readLine()).replaceAll("^\\S+ | \\S+$", "");
            for (String line = in.readLine(); line != null && !line.isEmpty(); line = in.readLine()) {
                String[] header = line.split(": ", 2);
                headers.put(header[0].toLowerCase(Locale.ROOT), header[1]);
            }
            byte[] bytes = new byte[Integer.parseInt(headers.getOrDefault("content-length", "0"))];
            for (int i = 0; i < bytes.length; i++) {
                bytes[i] = (byte) in.read();
            }
            body = new String(bytes, UTF_8);
        }

        public Exchange status(int status) throws IOException {
            begun = true;
            return raw("HTTP/1.1 " + status + " Scripted\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n");
        }

        public Exchange write(String text) throws IOException {
            return write(text.getBytes(UTF_8));
        }

        public Exchange write(byte[] bytes) throws IOException {
            if (!begun) {
                status(200);
            }
            String text = new String(bytes, ISO_8859_1);
            return text.isEmpty() ? this : raw(Integer.toHexString(bytes.length) + "\r\n" + text + "\r\n");
        }

        public Exchange event(String json) throws IOException {
            return write("data: " + quoted(json) + "\n\n");
        }

        public Exchange delta(String json) throws IOException {
            return event("{'choices': [{'index': 0, 'delta': " + json + ", 'finish_reason': null}]}");
        }

        /** Counts 11 tokens of prompt, 3 of them cached, and 7 of reply. */
        public void finish(String reason) throws IOException {
            event("{'choices': [{'index': 0, 'delta': {}, 'finish_reason': '" + reason + "'}]}");
            event("{'choices': [], 'usage': {'prompt_tokens': 11, 'completion_tokens': 7,"
                    + " 'prompt_tokens_details': {'cached_tokens': 3}}}");
            event("[DONE]").end();
        }

        public void end() throws IOException {
            raw("0\r\n\r\n");
        }

        /** Sends nothing more, until the client hangs up. */
        public void stall() throws IOException {
            stalls.release();
            try {
                var _ = in.read();
            } finally {
                hangups.release();
            }
        }

        private Exchange raw(String bytes) throws IOException {
            socket.getOutputStream().write(bytes.getBytes(ISO_8859_1));
            return this;
        }
    }
}
